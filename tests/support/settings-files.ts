import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Api } from './api-client';
import { type Client, run, verdictOf } from './client';

export function put(path: string, content: unknown, mode?: number) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content), {
    mode,
  });
}

export const textOf = (path: string) => readFileSync(path, 'utf8');
export const jsonOf = (path: string) => JSON.parse(textOf(path).trim());

export function mergeInto(path: string, settings: object) {
  put(path, { ...(existsSync(path) && jsonOf(path)), ...settings });
}

/** Every file and folder in a home, with each file's text, apart from Handrail's own state. */
export function snapshotOf(home: string) {
  const state = join(home, '.handrail');
  // A running daemon changes the state, so it is left out before any of it is listed.
  const top = readdirSync(home, { withFileTypes: true }).filter(({ name }) => join(home, name) !== state);
  const inner = top.flatMap((entry) =>
    entry.isDirectory() ? readdirSync(join(home, entry.name), { recursive: true, withFileTypes: true }) : [],
  );
  const entries = [...top, ...inner].map((entry) => {
    const path = join(entry.path, entry.name);
    return [path, entry.isFile() ? readFileSync(path, 'latin1') : entry.isSymbolicLink() ? 'link' : 'folder'] as const;
  });
  return Object.fromEntries(entries);
}

/** The hooks that Claude Code would run for an event. Each runs in the way that it would, with no usable PATH. */
export function claudeHooks(
  client: Client,
  fields: Record<string, unknown>,
  { home = client.home, settings = join(home, '.claude/settings.json') } = {},
) {
  const payload: any = client.payload(fields);
  const groups = jsonOf(settings).hooks[payload.hook_event_name] as any[];
  const matching = groups.filter(({ matcher = '*' }) => matcher === '*' || new RegExp(matcher).test(payload.tool_name));
  const options = { env: { HOME: home, PATH: '/nonexistent' }, input: JSON.stringify(payload) };
  return matching
    .flatMap((group) => group.hooks)
    .map(
      (hook) => () =>
        hook.args ? run(hook.command, hook.args, options) : run('/bin/sh', ['-c', hook.command], options),
    );
}

export async function verdictThroughSettings(client: Client, command: string, where = {}) {
  const [hook] = claudeHooks(client, { tool_name: 'Bash', tool_input: { command } }, where).slice(-1);
  return verdictOf(await hook!());
}

export async function publish({ api }: { api: Api }, policy: { guards?: object; rules?: object[] }) {
  const { version } = (await api.get('/policy')).body;
  const { status, body } = await api.put('/policy', {
    baseVersion: version,
    policy: { guards: {}, rules: [], ...policy },
    note: 'Test',
  });
  if (status !== 200) throw new Error(`Publishing failed: ${JSON.stringify(body)}`);
}
