import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SESSION_GUARDS } from '@/core/policy/catalogue/session/guards';
import { startApiServer } from '../../tests/support/api-server';
import { type Client, enrolledClient, until } from '../../tests/support/client';
import { makeProject, sourceText } from '../hook/calls';
import {
  EMPTY_SHELL,
  interleave,
  median,
  peer,
  printTable,
  registeredHook,
  timeCall,
  type Variant,
} from '../hook/measure';

const PEER = 'cc-safety-net 2.4.5';

type Payload = { hook_event_name: string; tool_name?: string } & Record<string, unknown>;

/** The three hooks that Claude Code runs for one tool call. */
function toolCall(tool_name: string, tool_input: object, tool_response: object, shown: string): Payload[] {
  return [
    { hook_event_name: 'PreToolUse', tool_name, tool_input },
    { hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response },
    { hook_event_name: 'PostToolBatch', tool_calls: [{ tool_name, tool_input, tool_response: shown }] },
  ];
}

function casesIn(project: string): Record<string, Payload[]> {
  const [short, long] = [sourceText(1000), sourceText(20_000)];
  const file_path = join(project, 'notes.ts');
  writeFileSync(file_path, long);
  const bash = toolCall('Bash', { command: 'git log --oneline | head -20' }, { stdout: short, stderr: '' }, short);
  const others: Payload[] = [
    { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', tool_input: { command: 'make' }, error: short },
    {
      hook_event_name: 'UserPromptSubmit',
      prompt: 'Why does the search page show stale results after a filter changes?',
    },
    {
      hook_event_name: 'MessageDisplay',
      message_id: 'm',
      delta: 'The cache key leaves the filter out.\n',
      final: false,
    },
    { hook_event_name: 'SessionStart', source: 'startup' },
    { hook_event_name: 'ConfigChange', source: 'project_settings', file_path: join(project, '.claude/settings.json') },
    { hook_event_name: 'PreCompact' },
    { hook_event_name: 'Stop' },
    { hook_event_name: 'SubagentStop', agent_type: 'general-purpose', agent_id: 'a' },
    { hook_event_name: 'Notification', message: 'Waiting' },
    { hook_event_name: 'SessionEnd' },
  ];
  const edit = { file_path, old_string: 'a', new_string: 'b' };
  return {
    ...Object.fromEntries([...bash, ...others].map((payload) => [payload.hook_event_name, [payload]])),
    'All hooks of a Bash call, 1 KB out': bash,
    'All hooks of a 20 KB Read': toolCall('Read', { file_path }, { file: { content: long } }, long),
    'All hooks of an Edit in a 20 KB file': toolCall(
      'Edit',
      edit,
      { originalFile: long },
      'The file has been updated.',
    ),
  };
}

/** `undefined` where the policy does not register the event. */
function variantOf(client: Client, payloads: Payload[]): Variant | undefined {
  const hooks = payloads.map((payload) => registeredHook(client, payload));
  if (hooks.some((hook) => hook === undefined)) return undefined;
  return {
    async run() {
      let total = 0;
      for (const [at, payload] of payloads.entries()) {
        const { ms, code } = await timeCall(client, hooks[at]!, JSON.stringify(client.payload(payload)));
        if (code !== 0) throw new Error(`Exit ${code} for ${payload.hook_event_name}`);
        total += ms;
      }
      return total;
    },
  };
}

async function measurePolicy(client: Client, title: string, rounds: number) {
  makeProject(client);
  await until(client.daemonPid);
  const cases = casesIn(client.project);
  const input = JSON.stringify(client.payload(cases.PreToolUse![0]!));
  const variants: Record<string, Variant> = {
    'sh -c :': { run: async () => (await timeCall(client, EMPTY_SHELL, input)).ms },
    [PEER]: { run: async () => (await timeCall(client, peer(), input)).ms, every: 5 },
  };
  for (const [name, payloads] of Object.entries(cases)) {
    const variant = variantOf(client, payloads);
    if (variant) variants[name] = variant;
  }
  await interleave(10, variants);
  const times = await interleave(rounds, variants);
  printTable([
    [title, 'median ms', `share of ${PEER}`],
    ...Object.entries(times).map(([name, ms]) => [name, median(ms), (median(ms) / median(times[PEER]!)).toFixed(3)]),
  ]);
}

/** Each hook event through its registered command, under the default policy and with every session guard on. */
export async function measureHooks(rounds: number) {
  const server = await startApiServer();
  const everyGuard = Object.fromEntries(SESSION_GUARDS.map(({ id }) => [id, { mode: 'enforce' }]));
  const policies = {
    'Default policy (target: all hooks of a call at most 0.2)': undefined,
    'Every session guard on': {
      guards: { ...everyGuard, observe: { mode: 'enforce', blockNothing: false } },
      rules: [],
    },
  };
  try {
    for (const [title, policy] of Object.entries(policies)) {
      const { version } = (await server.api.get('/policy')).body;
      if (policy) await server.api.put('/policy', { baseVersion: version, policy, note: 'Benchmark' });
      const client = await enrolledClient(server);
      await measurePolicy(client, title, rounds).finally(client.remove);
    }
  } finally {
    await server.stop();
  }
}
