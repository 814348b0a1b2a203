// Stores what this version keeps on disk, for stored-formats.test.ts: npm run build && npx tsx tests/operate/store-fixture.ts
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { version } from '@/package.json';
import type { Answer } from '../support/api-client';
import { enrolledClient, until } from '../support/client';
import { startServer } from '../support/server';
import { serverCommand } from '../support/server-command';
import { denyProgram, publishRules } from '../support/simulated-device';
import { PASSWORD, records, STORED } from './stored';

const folder = join(STORED, version);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

const server = await startServer({
  DATABASE_URL: '',
  HANDRAIL_SECRET: '',
  HANDRAIL_ADMIN_PASSWORD: PASSWORD,
  HANDRAIL_ALLOW_PRIVATE_DESTINATIONS: 'true',
});
const { api } = server;
const client = await enrolledClient(server);

async function ok(request: Promise<Answer>) {
  const { status, body } = await request;
  assert(status < 300, JSON.stringify(body));
  return body;
}

try {
  // Or the events would age out of the fixture.
  await ok(api.put('/audit/retention', { days: 400, legalHold: true }));
  await ok(api.post('/teams', { slug: 'web' }));
  await server.person('developer', { teams: ['web'] });
  await publishRules(api, denyProgram('helm'), denyProgram('argo', { scope: { teams: ['web'] } }));
  const grant = { ruleId: 'no-argo', deviceId: client.deviceId, reason: 'A release', expiresAt: Date.now() + 60_000 };
  await ok(api.post('/exceptions', grant));
  await client.cli('sync');
  await client.bash('helm upgrade délivré');
  await client.tool('Read', { file_path: join(client.home, '.aws/credentials') });
  await client.cli('sync');
  const group = await until(async () => (await ok(api.get('/audit/groups'))).groups[0]);
  await ok(api.post(`/audit/groups/${group.key}/notes`, { status: 'real', comment: 'Seen' }));
  await ok(api.post('/audit/searches', { name: 'Denials', query: 'verdict:deny' }));
  await ok(api.post('/channels', { name: 'On call', type: 'webhook', url: 'http://127.0.0.1:9', kinds: ['alert'] }));
  const stored = await records(api);
  await server.kill('SIGTERM');

  const { eventId: queuedEvent } = await client.bash('helm upgrade queued');
  await client.cli('stop');
  const { state, install, log } = client.paths;
  // Programs are not state: `install` writes them anew.
  const programs = [install.client, join(state, 'hooks'), install.repairScript, log];
  cpSync(state, join(folder, 'client'), { recursive: true, filter: (path) => !programs.includes(path) });

  const tar = execFileSync('tar', ['-c', '-C', server.dataDir, 'secret', 'postgres'], { maxBuffer: 2 ** 28 });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(folder, 'data.tar.br'), brotliCompressSync(tar, { params }));
  assert.equal((await serverCommand(server.env, 'backup', join(folder, 'backup.jsonl.gz'))).code, 0);
  const expected = { url: server.url, home: client.home, queuedEvent, records: stored };
  writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 1)}\n`);
  console.log(`Stored ${relative('.', folder)}.`);
} finally {
  await client.remove();
  await server.stop();
}
