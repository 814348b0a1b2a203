import { randomBytes } from 'node:crypto';
import { v7 } from 'uuid';
import { MAX_UPLOAD_EVENTS, type Upload } from '@/core/protocol/device-api';
import { parseEnrollmentToken } from '@/core/protocol/enrollment-token';
import type { AuditEvent, EventDetail } from '@/core/protocol/event';
import { eventChain } from '@/server/demo/event-chain';
import { type Api, apiClient } from './api-client';

export type EventFields = Partial<Omit<AuditEvent, 'detail'> & Omit<EventDetail, 'salt'> & { ruleId: string }>;

export function makeEvent({
  ruleId = 'no-helm',
  text = 'helm upgrade shop',
  span,
  effects = [],
  ...fields
}: EventFields = {}): AuditEvent {
  const { verdict = 'deny' } = fields;
  return {
    id: v7(),
    time: Date.now(),
    kind: 'call',
    verdict,
    severity: 'high',
    matches: verdict === 'pass' ? [] : [{ ruleId, action: verdict, outcome: 'enforced' }],
    agent: 'claude',
    tool: 'Bash',
    policyVersion: 1,
    clientVersion: '0.1.0',
    ...fields,
    detail: { salt: randomBytes(16).toString('hex'), text, span, effects },
  };
}

export type Uploader = Awaited<ReturnType<typeof enrolUploader>>;

/** An enrolled device that only uploads events. `server.api` must be an admin's. */
export async function enrolUploader(server: { url: string; api: Api }, machine: Record<string, unknown> = {}) {
  const { token } = (await server.api.post('/enrollment-tokens', {})).body;
  const { rootFingerprint } = parseEnrollmentToken(token);
  const { status, body } = await apiClient(server.url).post('/device/enroll', {
    token,
    hostname: 'laptop',
    os: 'linux',
    osUser: 'dev',
    machineId: v7(),
    clientVersion: '0.1.0',
    ...machine,
  });
  if (status !== 200) throw new Error(`Enrolment answered ${status}: ${JSON.stringify(body)}`);
  const api = apiClient(server.url, body.credential);
  const chain = eventChain(body.deviceId);
  const send = (entries: Upload['entries']) => api.post('/device/events', { entries });

  async function record(...fields: EventFields[]) {
    const events = fields.map((each) => makeEvent(each));
    for (let start = 0; start < events.length; start += MAX_UPLOAD_EVENTS) {
      const answer = await send(chain.link(events.slice(start, start + MAX_UPLOAD_EVENTS)));
      if (answer.status !== 200)
        throw new Error(`The upload answered ${answer.status}: ${JSON.stringify(answer.body)}`);
    }
    return events;
  }

  return { id: body.deviceId as string, rootFingerprint, ...chain, send, record };
}
