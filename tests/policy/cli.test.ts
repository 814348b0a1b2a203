import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { type Client, createClient } from '../support/client';
import { type LocalServer, startLocalServer } from '../support/local-server';
import { rule } from './rules';

let server: LocalServer;
let client: Client;
beforeAll(async () => {
  server = await startLocalServer();
  client = await createClient({ env: { HANDRAIL_URL: server.url, HANDRAIL_TOKEN: server.admin.token } });
}, 120_000);
afterAll(async () => {
  await client.remove();
  await server.stop();
});

const policy = (...args: string[]) => client.cli('policy', ...args);
const read = (name: string) => readFileSync(join(client.project, name), 'utf8');
const write = (name: string, text: string | Buffer) => writeFileSync(join(client.project, name), text);
const published = async () => (await server.api.get('/policy')).body;

const RULES = `rules:
  # Asked for by the release team.
  - id: no-helm
    when: { effect: run, program: helm }
    action: deny
    message: Use the pipeline.
    examples:
      match: [sudo helm upgrade shop]
`;

test('pull, edit, diff and push publish a file and keep its comments', async () => {
  expect((await policy('pull', 'p.yaml')).code).toBe(0);
  write('p.yaml', `\uFEFF${read('p.yaml').replace('rules: []\n', RULES).replaceAll('\n', '\r\n')}`);
  const edited = read('p.yaml').slice(1);
  expect(await policy('diff', 'p.yaml')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('added rule no-helm'),
  });
  expect(await policy('pull', 'p.yaml')).toMatchObject({ code: 1, stderr: expect.stringContaining('not published') });
  expect(await policy('push', 'p.yaml', '-m', 'No helm')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Published version 2'),
  });
  expect(await published()).toMatchObject({ version: 2, policy: { rules: [{ id: 'no-helm' }] } });
  expect(read('p.yaml')).toBe(edited.replace('baseVersion: 1', 'baseVersion: 2'));
  expect(await policy('push', 'p.yaml')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing to publish'),
  });
});

test('a stale file does not overwrite what was published since, unless forced', async () => {
  await policy('pull', 'p.json');
  const { version, policy: current } = await published();
  await server.api.put('/policy', {
    baseVersion: version,
    policy: { ...current, rules: [...current.rules, rule('theirs')] },
  });
  const diff = await policy('diff', 'p.json', '--fail-on', 'loosening', '--json');
  expect([diff.code, JSON.parse(diff.stdout)]).toMatchObject([2, { stale: true, loosening: 1 }]);
  expect((await policy('push', 'p.json')).code).toBe(3);
  expect((await published()).version).toBe(version + 1);
  expect((await policy('push', 'p.json', '--force')).code).toBe(0);
  expect(JSON.parse(read('p.json')).baseVersion).toBe(version + 2);
});

test('test gives each error its line and column', async () => {
  write('bad.yaml', RULES.replace('sudo helm', 'echo helm'));
  expect(await policy('test', 'bad.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^bad\.yaml:8:15: error: .*should match/),
  });
  write('wide.yaml', Buffer.from(`\uFEFF${RULES}`, 'utf16le'));
  expect(await policy('test', 'wide.yaml')).toMatchObject({ code: 1, stderr: expect.stringContaining('not UTF-8') });
});

test('import adds rules to a file, and lists what it left behind', async () => {
  write('into.yaml', RULES);
  write('settings.json', JSON.stringify({ permissions: { deny: ['Bash(terraform apply:*)', 'WebSearch'] } }));
  expect(await policy('import', 'settings.json', '--into', 'into.yaml')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Not carried over:\n {2}deny: WebSearch/),
  });
  expect(parse(read('into.yaml')).rules.map(({ id }) => id)).toEqual(['no-helm', 'deny-terraform-apply']);
  expect(JSON.parse((await policy('test', 'into.yaml', '--json')).stdout)).toMatchObject({
    ok: true,
    rules: 2,
    examples: 2,
  });
});

test('with review on, push proposes and publishes nothing', async () => {
  await server.api.put('/policy/review-setting', { required: true });
  const { version } = await published();
  expect(await policy('push', 'into.yaml')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${server.url}/policy/reviews/`),
  });
  expect((await published()).version).toBe(version);
});
