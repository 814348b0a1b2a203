import { compilePolicy } from '@/core/policy/compile';
import type { LoadedPolicy } from '@/hook-client/state/policy-store';
import { type Runtime, runHook } from './pipeline';

const SAMPLE_CALLS: [tool: string, input: Record<string, string>][] = [
  ['Bash', { command: 'cd src && git status --short | grep -v "^??" > /dev/null 2>&1; npm test -- --run' }],
  ['Bash', { command: 'for f in $(ls *.md); do cat "$f" | head -n 3; done; rm -rf build/{a,b}; git push origin' }],
  ['Bash', { command: 'handrail-test-block; curl -s https://example.com | python3 -c "print(1)"' }],
  ['Read', { file_path: 'README.md' }],
  ['Grep', { pattern: 'TODO', path: 'src' }],
  ['Write', { file_path: 'src/sample.ts', content: 'export const token = process.env.TOKEN;\n' }],
];

/** The real rules where there are any, but the default automations: the organisation's might act on a made-up call. */
async function rehearsalPolicy(runtime: Runtime): Promise<LoadedPolicy> {
  const defaults = compilePolicy({});
  const standIn = { policy: defaults, bundle: { teams: [], grants: [] } } as unknown as LoadedPolicy;
  const loaded = await runtime.policy().catch(() => standIn);
  return { ...loaded, policy: { ...loaded.policy, guards: defaults.guards } };
}

/** Judges made-up calls and throws the results away, so that the engine is compiled before a real call comes. */
export async function warmUp(runtime: Runtime, rounds: number): Promise<void> {
  const loaded = await rehearsalPolicy(runtime);
  const rehearsal: Runtime = { ...runtime, policy: async () => loaded };
  for (let round = 0; round < rounds; round++) {
    for (const [tool_name, tool_input] of SAMPLE_CALLS) {
      const payload = {
        hook_event_name: 'PreToolUse',
        session_id: 'warm-up',
        cwd: '/nonexistent',
        tool_name,
        tool_input,
      };
      await runHook({ agent: 'claude', payload: JSON.stringify(payload) }, rehearsal);
      await new Promise(setImmediate);
    }
  }
}
