import postgres from 'postgres';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { connect } from '@/db/connect';
import { startApiServer } from '../support/api-server';
import { freePort, prepareInstance, random } from '../support/instance';

const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

async function start(env: Record<string, string> = {}) {
  const server = await startApiServer(env);
  cleanUps.push(server.stop);
  return server;
}

test('an unreachable database is named without its password', async () => {
  const [port, password] = [await freePort(), random()];
  const databaseUrl = `postgres://handrail:${password}@127.0.0.1:${port}/handrail`;
  const { message } = await connect({ databaseUrl, dataDir: '', poolSize: 2 }).catch((error) => error);
  expect(message).toContain(`Cannot use the database at 127.0.0.1:${port}/handrail`);
  expect(message).not.toContain(password);
});

describe.skipIf(process.env.TEST_DATABASE_URL)('on the embedded database', () => {
  test('one server owns the folder, and a kill loses nothing that was acknowledged', async () => {
    const server = await start();
    await expect(connect({ databaseUrl: undefined, dataDir: server.dataDir, poolSize: 1 })).rejects.toThrow(
      'Another Handrail server is using',
    );

    const acknowledged: string[] = [];
    const writer = (async () => {
      for (;;) acknowledged.push((await server.api.post('/teams', { slug: random(4) })).body.slug);
    })().catch(() => 'the server is gone');
    await vi.waitFor(() => expect(acknowledged.length).toBeGreaterThan(20), 60_000);
    await server.kill();
    await writer;
    await server.start();

    const slugs = (await server.api.get('/teams')).body.teams.map((team: any) => team.slug);
    expect(slugs).toEqual(expect.arrayContaining(acknowledged));
    expect((await server.api.get('/admin-log?action=team&limit=1000')).body.entries).toHaveLength(slugs.length);
    expect(await server.kill('SIGTERM')).toBe(0);
  });
});

describe.runIf(process.env.TEST_DATABASE_URL)('replicas on one Postgres', () => {
  test('start together, seed once, share changes, outlive a lost connection and refuse the wrong secret', async () => {
    const instance = await prepareInstance();
    cleanUps.push(instance.remove);
    const { PORT, HANDRAIL_URL, HANDRAIL_DATA_DIR, ...shared } = instance.env;
    const [first, second] = await Promise.all([start(shared), start(shared)]);
    expect((await first.api.get('/people')).body.total).toBe(1);
    expect((await second.api.get('/policy')).body.version).toBe(1);

    const sql = postgres(shared.DATABASE_URL!, { max: 1 });
    await sql`select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`;
    await sql.end();
    await vi.waitFor(async () => expect((await first.as().get('/api/ready')).status).toBe(200), 60_000);

    const [token] = (await first.api.get('/tokens')).body.tokens;
    await first.api.delete(`/tokens/${token.id}`);
    await vi.waitFor(async () => expect((await second.api.get('/me')).status).toBe(401), 60_000);
    await expect(start({ ...shared, HANDRAIL_SECRET: random() })).rejects.toThrow('another secret');
    expect(await second.kill('SIGTERM')).toBe(0);
  });
});
