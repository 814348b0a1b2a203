import { join } from 'node:path';
import type { Paths } from '@/hook-client/state/paths';

/** How many calls the daemon takes at once. A caller that finds every slot claimed runs the one-shot client. */
export const SLOT_COUNT = 64;

/** Holds `N.in` and `N.out`, a pair of FIFOs, for each slot, and `N.claim` while a caller has it. */
export function slotsFolder(paths: Paths): string {
  return join(paths.run, 'slots');
}
