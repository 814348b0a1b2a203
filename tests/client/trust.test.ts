import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Delivery } from '@/core/protocol/bundle';
import { DEVICE_ROUTES } from '@/core/protocol/device-api';
import { type Client, createClient, until, verdictOf } from '../support/client';
import { denying, newKey, type ScriptedServer, startScriptedServer } from './scripted-server';

let server: ScriptedServer;
let client: Client;
let older: Delivery;

beforeAll(async () => {
  server = await startScriptedServer();
  older = await server.publish({});
  await server.publish(denying('helm'));
  client = await server.enrol();
});

afterAll(async () => {
  await client?.remove();
  await server?.stop();
});

beforeEach(() => {
  server.overrides = {};
  server.events.length = 0;
  rmSync(join(client.paths.state, 'reported.json'), { force: true });
});

const findTamper = (text: RegExp) =>
  server.events.find(({ kind, detail }) => kind === 'tamper' && text.test(detail.text));
const tamperEvent = (text: RegExp) => until(() => findTamper(text));

/** Into each stream that opens, since the daemon may already have closed the one that the server still holds. */
function pushUntilRefused(delivery: Delivery, reason: RegExp) {
  const tried = new Set<unknown>();
  return until(() => {
    if ([...server.streams].some((stream) => !tried.has(stream))) server.push(delivery);
    for (const stream of server.streams) tried.add(stream);
    return findTamper(reason);
  });
}

const oneShot = async (command: string) =>
  verdictOf(await client.oneShot(client.payload({ tool_name: 'Bash', tool_input: { command } })));

async function expectLastGoodPolicy() {
  expect((await client.bash('helm upgrade')).reason).toContain('no-helm');
  expect((await client.bash('ls')).verdict).toBe('pass');
}

/** The same signature over a policy with no rules. */
function edited({ keys, bundle }: Delivery): Delivery {
  const [header, payload, signature] = bundle.split('.');
  const emptied = { ...JSON.parse(Buffer.from(payload!, 'base64url').toString()), policy: {} };
  return { keys, bundle: [header, Buffer.from(JSON.stringify(emptied)).toString('base64url'), signature].join('.') };
}

const FORGERIES: [string, () => unknown, RegExp][] = [
  ['an edited bundle', () => edited(server.current), /no valid signature/],
  ['a wrong signing key', () => server.sign({ signer: newKey() }), /no valid signature/],
  ['a wrong root key', () => server.sign({ root: newKey() }), /pinned root/],
  ['an older bundle', () => older, /older than/],
  ["another device's bundle", () => server.sign({ bundle: { device: 'other' } }), /another device/],
  [
    "another organisation's bundle",
    () => server.sign({ keys: { org: 'other' }, bundle: { org: 'other' } }),
    /another organisation/,
  ],
  ['an epoch that the root did not sign', () => server.sign({ bundle: { epoch: 2 } }), /different epochs/],
  [
    'an unsigned bundle',
    async () => {
      const { keys, bundle } = await server.sign();
      return { keys, bundle: `${Buffer.from('{"alg":"none"}').toString('base64url')}.${bundle.split('.')[1]}.` };
    },
    /no valid signature/,
  ],
  ['a bare policy', () => ({ rules: [] }), /not a whole signed bundle/],
];

describe('from the server', () => {
  test.each(FORGERIES)('%s is refused and reported', async (_name, forge, reason) => {
    const delivery = await forge();
    server.overrides[DEVICE_ROUTES.checkIn] = (_, response) =>
      response.end(JSON.stringify({ delivery, serverTime: Date.now() }));
    const { code, stderr } = await client.cli('sync');
    expect([code, stderr]).toEqual([1, expect.stringMatching(reason)]);
    expect(await tamperEvent(reason)).toMatchObject({ severity: 'critical', policyVersion: 3 });
    await expectLastGoodPolicy();
  });

  test('a cut-off download is refused and reported', async () => {
    const body = JSON.stringify({ delivery: await server.sign(), serverTime: Date.now() });
    server.overrides[DEVICE_ROUTES.checkIn] = (_, response) =>
      response.writeHead(200, { 'content-length': body.length }).write(body.slice(0, -200), () => response.destroy());
    expect((await client.cli('sync')).stderr).toContain('cut off');
    await tamperEvent(/cut off/);
    await expectLastGoodPolicy();
  });

  test('a signed but broken policy does not replace the last good one', async () => {
    await pushUntilRefused(await server.sign({ bundle: { policy: 'everything goes' } }), /A policy is an object/);
    await expectLastGoodPolicy();
  });

  test('an older bundle on the stream is refused, and the stream is opened again', async () => {
    await pushUntilRefused(older, /older than/);
    await expectLastGoodPolicy();
    await until(() => server.streams.size);
  });

  test("enrolment refuses a server whose keys are not the token's", async () => {
    const [impostor, fresh] = await Promise.all([startScriptedServer(), createClient()]);
    const { code, stderr } = await fresh.cli('enroll', impostor.url, '--token', server.token, '--yes');
    expect([code, stderr]).toEqual([1, expect.stringContaining('pinned root')]);
    expect((await fresh.status()).enrolled).toBe(false);
    await Promise.all([impostor.stop(), fresh.remove()]);
  });
});

describe('in the cache', () => {
  const good = () => `${JSON.stringify(server.current)}\n`;

  test.each([FORGERIES[0]!, FORGERIES[3]!, FORGERIES[4]!])(
    '%s is refused, reported and repaired',
    async (_name, forge, reason) => {
      writeFileSync(client.paths.policy, JSON.stringify(await forge()));
      expect((await oneShot('helm upgrade')).reason).toContain('no-helm');
      await tamperEvent(reason);
      expect(readFileSync(client.paths.policy, 'utf8')).toBe(good());
    },
  );

  test('a deleted record of versions is reported and written again', async () => {
    const mark = readFileSync(client.paths.trust, 'utf8');
    rmSync(client.paths.trust);
    expect((await oneShot('helm upgrade')).reason).toContain('no-helm');
    await tamperEvent(/record of the newest version/);
    expect(readFileSync(client.paths.trust, 'utf8')).toBe(mark);
  });

  test('a running daemon restores both copies from memory', async () => {
    await expectLastGoodPolicy();
    writeFileSync(client.paths.policyCopy, '');
    rmSync(client.paths.policy);
    await expectLastGoodPolicy();
    await tamperEvent(/stays in force/);
    expect([client.paths.policy, client.paths.policyCopy].map((path) => readFileSync(path, 'utf8'))).toEqual([
      good(),
      good(),
    ]);
  });

  test('with no copy that verifies, every call is blocked until a sync', async () => {
    await client.cli('stop');
    server.overrides['*'] = (_, response) => response.writeHead(503).end();
    for (const path of [client.paths.policy, client.paths.policyCopy]) writeFileSync(path, JSON.stringify(older));
    expect(await oneShot('ls')).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('handrail sync') });
    expect(await client.status()).toMatchObject({ guarded: false, problems: [{ code: 'no-policy' }] });
    server.overrides = {};
    expect((await client.cli('sync')).code).toBe(0);
    await tamperEvent(/Calls are blocked/);
    await expectLastGoodPolicy();
  });
});

test('an expired policy raises an alarm and is still enforced', async () => {
  await server.publish(denying('helm'), { expiresAt: Date.now() - 1 });
  await client.cli('sync');
  expect(server.checkIns.at(-1)!.problems).toContainEqual(expect.objectContaining({ code: 'policy-expired' }));
  await expectLastGoodPolicy();
});

test('a client too old for one rule enforces the rest, and says so', async () => {
  const future = { id: 'future', when: { effect: 'teleport' }, action: 'deny', message: 'No.' };
  await server.publish({ rules: [future, ...denying('helm').rules] });
  await client.cli('sync');
  expect(server.checkIns.at(-1)!.skipped).toEqual(['future']);
  await expectLastGoodPolicy();
});
