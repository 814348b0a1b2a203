import { eq, gt } from 'drizzle-orm';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { generateKey, type KeyProposal, publicPart, signProposal } from '@/core/protocol/key-change';
import { keyFingerprint, type PrivateKey } from '@/core/protocol/signature';
import { db } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { keyLists, privateKeys } from '@/db/schema/keys';
import { policyVersions } from '@/db/schema/policy';
import { currentKeyList, heldKey } from '@/server/keys/store';
import { type LocalServer, startLocalServer } from '../support/local-server';
import { denyProgram, enrollDevice, publishRules, SimulatedDevice } from '../support/simulated-device';
import { POLL } from './support';

let server: LocalServer;
let device: SimulatedDevice;
beforeAll(async () => {
  server = await startLocalServer();
  device = await enrollDevice(server);
});
afterAll(() => server.stop());

const change = async (name: string, more = {}) =>
  (await server.api.post('/keys/changes', { change: name, ...more })).body;
const status = async () => (await server.api.get('/keys')).body;
const apply = async (proposal: KeyProposal, root: PrivateKey) =>
  server.api.post('/keys/signed-changes', await signProposal(proposal, root));

test('private keys are stored sealed', async () => {
  const root = await heldKey(db(), (await currentKeyList(db())).root);
  expect(JSON.stringify([await db().select().from(privateKeys), await status()])).not.toContain(root!.d);
});

test('a new signing key reaches an open stream, and the old one is destroyed', async () => {
  const [old] = device.keys.signingKeys;
  const stream = await device.listen();
  await change('rotate-signing');
  await expect.poll(() => device.bundle.serial, POLL).toBe(2);
  expect(device.keys).toMatchObject({ version: 2, epoch: 1 });
  expect(device.keys.signingKeys).not.toContainEqual(old);
  expect(await heldKey(db(), old!)).toBeUndefined();
  stream.close();
});

test('a device and a token that missed several root rotations follow them all', async () => {
  const { token } = (await server.api.post('/enrollment-tokens')).body;
  await Promise.all(['rotate-root', 'rotate-signing', 'rotate-root', 'new-epoch'].map((name) => change(name)));
  await device.sync();
  const { root, history } = await status();
  expect(history.map((list: any) => list.version)).toEqual([6, 5, 4, 3, 2, 1]);
  expect([device.pinnedRoot, (await SimulatedDevice.enroll(server.url, token)).pinnedRoot]).toEqual([root, root]);
  expect(await db().$count(privateKeys)).toBe(2);
});

test('after a restore, devices are shown as ahead until a new epoch brings them back', async () => {
  const { policyVersion, serial } = await device.sync();
  for (const program of ['helm', 'kubectl']) {
    await publishRules(server.api, denyProgram(program));
    await device.sync();
  }
  await db().delete(policyVersions).where(gt(policyVersions.version, policyVersion));
  await db().update(devices).set({ bundleSerial: serial }).where(eq(devices.id, device.id));

  expect((await device.sync()).policyVersion).toBe(policyVersion + 2);
  expect((await status()).devices.ahead).toBe(1);
  await change('new-epoch');
  expect((await device.sync()).policyVersion).toBe(policyVersion);
  expect((await status()).devices.ahead).toBe(0);
});

test('a new epoch outranks one that the restored database has forgotten', async () => {
  const backup = { version: (await currentKeyList(db())).version, keys: await db().select().from(privateKeys) };
  await change('new-epoch');
  const { epoch: forgotten } = await device.sync();
  await db().delete(keyLists).where(gt(keyLists.version, backup.version));
  await db().insert(privateKeys).values(backup.keys).onConflictDoNothing();

  await change('new-epoch');
  expect((await device.sync()).epoch).toBeGreaterThan(forgotten);
});

test('an offline root never reaches the server, yet signs every later change', async () => {
  const root = await generateKey();
  expect((await change('rotate-root', { offlineRoot: root })).error.message).toMatch('"d"');
  const { proposal } = await change('rotate-root', { offlineRoot: publicPart(root) });
  expect((await status()).rootOffline).toBe(false);
  await apply(proposal, root);
  expect(await status()).toMatchObject({ rootOffline: true, root: keyFingerprint(root) });
  expect(await db().$count(privateKeys)).toBe(1);

  const version = await publishRules(server.api, denyProgram('terraform'));
  expect((await device.sync()).policyVersion).toBe(version);

  const next: KeyProposal = (await change('rotate-signing')).proposal;
  const stranger = await generateKey();
  await expect(signProposal(next, stranger)).rejects.toThrow('root key in force');
  const refusals = [
    await server.api.post('/keys/signed-changes', next),
    await apply({ ...next, currentRoot: publicPart(stranger) }, stranger),
    await apply({ ...next, list: { ...next.list, root: publicPart(stranger) } }, stranger),
    await apply({ ...next, list: { ...next.list, signingKeys: [publicPart(stranger)] } }, root),
    await server.api.post('/keys/signed-changes', {
      ...(await signProposal(next, root)),
      list: { ...next.list, epoch: next.list.epoch + 1 },
    }),
    await apply(proposal, root),
  ];
  expect(refusals.map((answer) => answer.status)).toEqual([422, 422, 422, 409, 422, 409]);

  expect((await apply(next, root)).status).toBe(200);
  await apply((await change('rotate-root')).proposal, root);
  await device.sync();
  expect(await status()).toMatchObject({ rootOffline: false, root: device.pinnedRoot });
});
