import { nativeDenyPaths } from '@/core/policy/catalogue/tools/native-deny';
import type { CompiledPolicy } from '@/core/policy/compile';
import type { HookEvent } from '@/hook-client/agents/hook';
import { type NeededHooks, neededHooks } from '@/hook-client/session/needed-hooks';

/** What a policy needs in the agents' settings. */
export interface Wanted extends NeededHooks {
  denyPaths: string[];
}

export const ALL_EVENTS: HookEvent[] = [
  'before-tool',
  'after-tool',
  'tool-batch',
  'prompt',
  'display',
  'session-start',
  'session-end',
  'compact',
  'finish',
  'config-change',
  'notification',
];

/** Users cannot change a managed registration when the policy changes, so it covers every event from the start. */
export function wantedBy(policy: CompiledPolicy, managed: boolean): Wanted {
  const { events, promptHooks } = neededHooks(policy);
  const denyPaths = nativeDenyPaths(policy.guards);
  // Claude Code reports the calls that its own rules refused only after the batch.
  const refusals: HookEvent[] = denyPaths.length > 0 ? ['tool-batch'] : [];
  return { events: managed ? ALL_EVENTS : ['before-tool', 'prompt', ...refusals, ...events], promptHooks, denyPaths };
}
