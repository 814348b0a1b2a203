import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApiServer } from '../support/api-server';
import { serverCommand } from '../support/server-command';
import type { ServerProcess } from '../support/server-process';
import { enrollDevice } from '../support/simulated-device';

let server: ServerProcess;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server.stop());

const keys = (...args: string[]) => serverCommand(server.env, 'keys', ...args);
const file = (name: string) => join(server.dataDir, name);

test.runIf(process.env.TEST_DATABASE_URL)('a change made by another process reaches an open stream', async () => {
  const device = await enrollDevice(server);
  const stream = await device.listen();
  await keys('rotate-signing');
  // Sooner than the sweep, which would also find it.
  await expect.poll(() => device.keys.version, { timeout: 10_000 }).toBe(2);
  stream.close();
});

test('the root goes offline and signs a new epoch elsewhere, and the device follows without enrolling again', async () => {
  const device = await enrollDevice(server);
  const stream = await device.listen();
  await Promise.all([server.kill('SIGTERM'), stream.ended]);
  const [root, change] = [file('root.json'), file('change.json')];
  const { fingerprint } = JSON.parse((await keys('generate-root', root, '--json')).stdout);
  expect(statSync(root).mode & 0o777).toBe(0o600);
  expect((await keys('generate-root', root)).stderr).toMatch('already exists');

  expect((await keys('rotate-root', '--new-root', root)).stdout).toMatch(`${fingerprint} (offline)`);
  expect((await keys('new-epoch')).stderr).toMatch('--root-key');
  await keys('new-epoch', '--prepare', change);
  expect((await keys('sign', change, '--root-key', `${root}.pub`)).stderr).toMatch('Missing or wrong: d');
  // As an editor on Windows saves it.
  writeFileSync(root, `\uFEFF${readFileSync(root, 'utf8').replaceAll('\n', '\r\n')}`);
  await serverCommand({}, 'keys', 'sign', change, '--root-key', root);
  const { epoch } = JSON.parse((await keys('apply', change, '--json')).stdout);

  await server.start();
  expect((await device.sync()).epoch).toBe(epoch);
  expect([epoch > 1, device.pinnedRoot]).toEqual([true, fingerprint]);
});
