import { compilePolicy } from './compile';
import { blocksNothing } from './decide';
import { guardRules } from './guard-state';
import type { Mode, Policy, Rule, Scope } from './schema';
import { type Audience, inScope } from './scope';

export interface EffectiveGuard {
  id: string;
  mode: Mode;
  scope?: Scope;
  settings: Record<string, unknown>;
}

export interface EffectivePolicy {
  guards: EffectiveGuard[];
  rules: Rule[];
}

/** The guards and rules that are on for someone. With no repository, those for some repositories are included. */
export function effectivePolicy(policy: Policy, audience: Audience): EffectivePolicy {
  const applies = ({ mode, scope }: { mode?: Mode; scope?: Scope }): boolean =>
    mode !== 'off' && inScope(audience.repo ? scope : { teams: scope?.teams }, audience);
  const compiled = compilePolicy({ guards: policy.guards });
  const observed = (rule: Rule): boolean => !rule.locked && blocksNothing(compiled, audience);
  return {
    guards: [...compiled.guards.values()].filter(applies).map((state) => ({
      id: state.guard.id,
      mode: guardRules(state).some(observed) ? 'monitor' : state.mode,
      scope: state.scope,
      settings: state.settings,
    })),
    rules: policy.rules.filter(applies).map((rule) => (observed(rule) ? { ...rule, mode: 'monitor' } : rule)),
  };
}
