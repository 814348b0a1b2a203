import { GUARDS } from '@/core/policy/catalogue/guards';
import { ownerOf } from '@/core/policy/guard-state';

/** Where a rule is edited: its own page, or its guard's entry in the catalogue. */
export function ruleHref(ruleId: string): string {
  const owner = ownerOf(ruleId);
  return GUARDS.some(({ id }) => id === owner)
    ? `/policy?guard=${owner}`
    : `/policy/rules/${encodeURIComponent(ruleId)}`;
}
