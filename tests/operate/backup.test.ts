import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { prepareInstance } from '../support/instance';
import { NO_ADMIN, startServer } from '../support/server';
import { serverCommand } from '../support/server-command';
import { denyProgram, enrollDevice, publishRules, type SimulatedDevice } from '../support/simulated-device';

const folder = mkdtempSync(join(tmpdir(), 'handrail-backup-'));
const file = join(folder, 'handrail.backup');
const AWKWARD = `printf "a,b\\"(c)" '{d}' \\\\ NULL\n\té ✓ 😀`;

let source: Awaited<ReturnType<typeof startServer>>;
let device: SimulatedDevice;
let before: unknown;

const snapshot = (server: typeof source) =>
  Promise.all(
    ['/events?limit=100', '/policy', '/people'].map(
      async (path) => (await server.as(source.admin.token).get(path)).body,
    ),
  );

/** On Postgres when the tests run against one, so that run moves an embedded instance to a server. */
async function newTarget(env = {}) {
  const target = await prepareInstance({ HANDRAIL_SECRET: '', ...NO_ADMIN, ...env });
  onTestFinished(target.remove);
  return target;
}

beforeAll(async () => {
  source = await startServer({ DATABASE_URL: '' });
  device = await enrollDevice(source);
  await device.record({ text: AWKWARD, effects: [{ kind: 'run', args: [AWKWARD, ''] }] });
  await device.record({ time: Date.now() - 20 * 86_400_000 });
  await publishRules(source.api, denyProgram('helm'));
  before = await snapshot(source);
  await source.kill('SIGTERM');
  expect(await serverCommand(source.env, 'backup', file)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('events: 2'),
  });

  // The device moves on past the backup.
  await source.start();
  for (const program of ['kustomize', 'argo'])
    await publishRules(source.api, denyProgram(program)).then(() => device.sync());
});

afterAll(async () => {
  await source.stop();
  rmSync(folder, { recursive: true });
});

it('restores everything, and a device that was ahead of the backup syncs and uploads', async () => {
  const target = await newTarget();
  expect(await serverCommand(target.env, 'restore', file)).toMatchObject({ code: 0, stderr: '' });
  const restored = await startServer(target.env);
  onTestFinished(restored.stop);
  expect(await snapshot(restored)).toEqual(before);

  device.url = restored.url;
  expect(await device.sync()).toMatchObject({ policyVersion: 2 });
  const api = restored.as(source.admin.token);
  expect(await publishRules(api, denyProgram('flux'))).toBe(3);
  expect(JSON.stringify((await device.sync()).policy)).toContain('no-flux');
  const event = await device.record();
  expect((await api.get(`/events/${event.id}`)).status).toBe(200);

  await restored.kill('SIGTERM');
  expect(await serverCommand(target.env, 'restore', file)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/never overwrites/),
  });
});

it('keeps the file private, and overwrites none', async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const target = await newTarget();
  expect(
    (await serverCommand({ ...target.env, HANDRAIL_SECRET: source.env.HANDRAIL_SECRET! }, 'backup', file)).stderr,
  ).toMatch(/already exists/);
});

it('refuses a damaged file or a wrong secret, and leaves the database ready for another try', async () => {
  const target = await newTarget();
  const whole = readFileSync(file);
  const lines = gunzipSync(whole).toString().trimEnd().split('\n');
  const damaged = join(folder, 'damaged');
  for (const [content, cause] of [
    [whole.subarray(0, -40), /not a whole Handrail backup: unexpected end of file/],
    [gzipSync(lines.slice(0, -1).join('\n')), /cut short/],
    [Buffer.from('hello'), /not a whole Handrail backup/],
    [gzipSync(lines.join('\n').replace(/"migrations":\d+/, '"migrations":999')), /newer version/],
  ] as const) {
    writeFileSync(damaged, content);
    expect((await serverCommand(target.env, 'restore', damaged)).stderr).toMatch(cause);
  }
  const wrongSecret = { ...target.env, HANDRAIL_SECRET: 'x'.repeat(32) };
  expect((await serverCommand(wrongSecret, 'restore', file)).stderr).toMatch(/HANDRAIL_SECRET holds another secret/);
  expect(await serverCommand(target.env, 'restore', file)).toMatchObject({ code: 0 });
});

it('backs up a running server on Postgres, and asks to stop an embedded one', async () => {
  const running = process.env.TEST_DATABASE_URL ? await startServer() : source;
  const live = join(folder, 'live.backup');
  const { code } = await serverCommand(running.env, 'backup', live, '--no-secret');
  if (running === source) return expect([code, existsSync(live)]).toEqual([1, false]);
  onTestFinished(running.stop);
  expect(gunzipSync(readFileSync(live)).toString()).not.toContain(running.env.HANDRAIL_SECRET);
  const target = await newTarget({ DATABASE_URL: '', HANDRAIL_SECRET: running.env.HANDRAIL_SECRET });
  expect(await serverCommand(target.env, 'restore', live)).toMatchObject({ code: 0 });
});
