import { GUARDS } from './catalogue/guards';
import type { Policy } from './schema';

/** What a new organisation enforces. Each guard is named, so that the policy reads as a whole. */
export function defaultPolicy(): Policy {
  return { guards: Object.fromEntries(GUARDS.map((guard) => [guard.id, { mode: guard.defaultMode }])), rules: [] };
}
