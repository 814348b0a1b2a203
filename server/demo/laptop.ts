import { randomBytes } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { v7 } from 'uuid';
import { memoryFacts } from '@/core/effects/memory-facts';
import type { CompiledPolicy } from '@/core/policy/compile';
import { severityOf } from '@/core/policy/decide';
import { judge } from '@/core/policy/judge';
import type { HealthProblem, Machine } from '@/core/protocol/device-api';
import { sha256Hex } from '@/core/protocol/digest';
import type { AgentId, AuditEvent } from '@/core/protocol/event';
import { redactCall } from '@/core/protocol/redact-call';
import { db } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { currentBundles } from '@/server/bundles/issue';
import { checkIn } from '@/server/devices/check-in';
import { ingest } from '@/server/events/ingest';
import { originOf } from '@/server/events/origin';
import { type EventChain, eventChain } from './event-chain';
import type { Random } from './random';
import { nextStory, type Step } from './stories';

const HOME = '/home/dev';
const BRANCHES = [
  'fix/flaky-tests',
  'feature/saved-carts',
  'chore/upgrade-deps',
  'feature/rate-limits',
  'fix/timeouts',
];

export interface Enforced {
  version: number;
  policy: CompiledPolicy;
}

export interface LaptopFacts {
  id: string;
  machine: Machine;
  team: string;
  repos: string[];
  agent: AgentId;
  problems: HealthProblem[];
}

/** A made-up device. Its calls go through the real engine, redaction and upload. */
export class Laptop {
  private readonly chain: EventChain;

  constructor(readonly facts: LaptopFacts) {
    this.chain = eventChain(facts.id);
  }

  async checkIn(policyVersion: number): Promise<void> {
    const { id, machine, agent, problems } = this.facts;
    const [bundle] = await currentBundles([id]);
    const applied = bundle && { epoch: bundle.epoch, serial: bundle.serial, policyVersion };
    await checkIn(id, {
      machine,
      applied,
      mode: 'user',
      agents: [agent],
      problems,
      skipped: [],
      queued: 0,
      dropped: 0,
    });
  }

  async backdate(enrolledAt: Date, lastSeenAt: Date): Promise<void> {
    await db()
      .update(devices)
      .set({ enrolledAt, lastSeenAt, checkedInAt: lastSeenAt })
      .where(eq(devices.id, this.facts.id));
  }

  /** One agent session of that many stories, which ends at `end`. */
  async work(random: Random, enforced: Enforced, stories: number, end: number): Promise<void> {
    const place = {
      session: crypto.randomUUID(),
      repo: random.skewed(this.facts.repos),
      branch: random.pick(BRANCHES),
    };
    const steps = Array.from({ length: stories }, () => nextStory(random)).flat();
    const gap = 8000 + random.below(90_000);
    const events = steps.flatMap(
      (step, index) => this.record(step, enforced, place, end - (steps.length - 1 - index) * gap) ?? [],
    );
    if (events.length > 0) await ingest(await originOf(this.facts.id), { entries: this.chain.link(events) }, end);
  }

  private record(
    step: Step,
    { policy, version }: Enforced,
    place: { session: string; repo: string; branch: string },
    time: number,
  ): AuditEvent | undefined {
    const { team, agent, machine } = this.facts;
    const project = `${HOME}/code/${place.repo.split('/').at(-1)}`;
    const call = { ...step, cwd: project };
    const facts = memoryFacts({ home: HOME, project, remote: place.repo, branch: place.branch });
    const { analysis, decision } = judge({ call, facts, policy, context: { teams: [team], now: time, grants: [] } });
    const [deciding] = decision.matches;
    if (!deciding) return undefined;
    const { text, span, effects, ...where } = redactCall({ call, analysis, decision, home: HOME });
    return {
      ...where,
      id: v7({ msecs: time }),
      time,
      kind: 'call',
      verdict: decision.verdict,
      severity: severityOf(deciding.rule),
      matches: decision.matches.map(({ rule, outcome }) => ({ ruleId: rule.id, action: rule.action, outcome })),
      agent,
      session: place.session,
      tool: step.tool,
      fingerprint: sha256Hex(this.facts.id + text).slice(0, 32),
      policyVersion: version,
      clientVersion: machine.clientVersion,
      detail: { salt: randomBytes(16).toString('hex'), text, span, effects },
    };
  }
}
