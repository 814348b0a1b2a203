import type { Paths } from '@/hook-client/state/paths';
import { readLedger } from './ledger';
import { listSpooled } from './spool';

export interface QueueSize {
  queued: number;
  /** Since this machine was enrolled. */
  dropped: number;
}

export function queueSize(paths: Paths): QueueSize {
  const files = listSpooled(paths);
  const { pending, settled, dropped } = readLedger(paths);
  const ids = new Set([...files, ...pending.map(({ event }) => event)].map(({ id }) => id));
  for (const id of settled) ids.delete(id);
  return { queued: ids.size, dropped };
}
