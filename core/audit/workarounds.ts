import { sha256Hex } from '@/core/protocol/digest';
import type { AuditEvent } from '@/core/protocol/event';
import { allTargets, matchedTarget, routeOf } from './targets';

const REMEMBERED_BLOCKS = 50;

/** Hashes only, so that erasing an event's text leaves no copy of it. */
export interface RecentBlock {
  eventId: string;
  /** Names a target within one session. */
  target: string;
  route: string;
}

function keyOf(session: string, text: string): string {
  return sha256Hex(`${session}\n${text}`).slice(0, 16);
}

/**
 * Follows one device's events in order, and updates `blocks` as it goes. Returns the blocked event whose
 * target this one went for by another route.
 */
export function trackWorkaround(blocks: RecentBlock[], event: AuditEvent): string | undefined {
  const { session, detail } = event;
  if (!session || event.kind !== 'call' || event.matches[0]?.outcome === 'excepted') return undefined;
  const route = keyOf(session, routeOf(event));
  const targets = new Set(allTargets(detail).map((target) => keyOf(session, target)));
  const earlier = blocks.find((block) => targets.has(block.target));
  if (earlier) return earlier.route === route ? undefined : earlier.eventId;
  const blocked = event.verdict === 'deny' && matchedTarget(detail);
  if (blocked) {
    blocks.push({ eventId: event.id.toLowerCase(), target: keyOf(session, blocked), route });
    blocks.splice(0, blocks.length - REMEMBERED_BLOCKS);
  }
  return undefined;
}
