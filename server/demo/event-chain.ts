import { CHAIN_START, hashEvent } from '@/core/protocol/chain';
import type { Upload } from '@/core/protocol/device-api';
import type { AuditEvent } from '@/core/protocol/event';

export interface EventChain {
  head: { seq: number; hash: string };
  link(events: AuditEvent[]): Upload['entries'];
}

/** Numbers and chains a made-up device's events in memory. */
export function eventChain(device: string): EventChain {
  const head = { seq: 0, hash: CHAIN_START };
  const link = (events: AuditEvent[]): Upload['entries'] =>
    events.map((event) => {
      const previous = head.hash;
      head.hash = hashEvent({ previous, device, seq: ++head.seq, event });
      return { seq: head.seq, previous, hash: head.hash, event };
    });
  return { head, link };
}
