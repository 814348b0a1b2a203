import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { Pool } from 'undici';
import { freePort } from '../../tests/support/instance';
import { startPostgres } from '../../tests/support/postgres';
import { type BuiltServer, startServer } from '../../tests/support/server';
import { describeHardware, median, percentile, printTable } from '../hook/measure';

const CONNECTIONS = 16;
const REQUESTS = 2500;
const PAGE_LOADS = 40;
const PEOPLE = 5000;
const LOG_ENTRIES = 100_000;

const PAGES = [
  '/login',
  ...['', '/people', '/people?q=dev-42', '/teams', '/teams/everyone', '/sign-in', '/tokens', '/account'].map(
    (path) => `/settings${path}`,
  ),
  ...['', '?action=session', '?q=dev-42@', '?q=no-such-word'].map((query) => `/settings/admin-log${query}`),
];

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function get(pool: Pool, path: string, headers = {}) {
  const { statusCode, body } = await pool.request({ method: 'GET', path, headers });
  await body.text();
  if (statusCode !== 200) throw new Error(`${path} answered ${statusCode}`);
}

async function perSecond(url: string, path: string, headers = {}) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const burst = () => Promise.all(Array.from({ length: REQUESTS }, () => get(pool, path, headers)));
  await burst();
  const ms = await timed(burst);
  await pool.close();
  return (REQUESTS * 1000) / ms;
}

async function bareNode() {
  const port = await freePort();
  const source = `require('http').createServer((_, r) => r.end('{}')).listen(${port}, '127.0.0.1', () => console.log('up'))`;
  const child = spawn(process.execPath, ['-e', source]);
  await once(child.stdout, 'data');
  return perSecond(`http://127.0.0.1:${port}`, '/').finally(() => child.kill());
}

/** From spawning the process until the sign-in page has been served. */
async function measure(name: string, env: Record<string, string>) {
  const firstPage = async () => (await fetch(`${server.url}/login`)).text();
  let server!: BuiltServer;
  const first = await timed(async () => {
    server = await startServer({ ...env, HANDRAIL_RATE_LIMIT_FACTOR: '100' });
    await firstPage();
  });
  const restart = async (signal: NodeJS.Signals) => {
    const times = [];
    for (let round = 0; round < 3; round++) {
      await server.kill(signal);
      times.push(await timed(() => server.start().then(firstPage)));
    }
    return median(times) / 1000;
  };
  starts.push([name, first / 1000, await restart('SIGTERM'), await restart('SIGKILL')]);

  const { cookie } = await server.firstAdmin();
  const routes = {
    'health, no database': ['/api/health', {}],
    'organisation, by token': ['/api/v1/organisation', { authorization: `Bearer ${server.admin.token}` }],
    'organisation, by cookie': ['/api/v1/organisation', { cookie }],
  } as const;
  for (const [route, [path, headers]] of Object.entries(routes)) {
    const rate = await perSecond(server.url, path, headers);
    rates.push([`${name}: ${route}`, String(Math.round(rate)), rate / bare]);
  }
  return { server, cookie };
}

async function measurePages({ server, cookie }: { server: BuiltServer; cookie: string }, databaseUrl: string) {
  await server.api.post('/teams', { slug: 'everyone' });
  const addresses = Array.from({ length: PEOPLE }, (_, index) => `dev-${index}@example.com`).join('\n');
  const inviting = await timed(() => server.api.post('/people', { addresses, teams: ['everyone'] }));
  const sql = postgres(databaseUrl, { max: 1 });
  // With a checkpoint already, or the server would report each row as forged.
  await sql`insert into admin_log (actor_kind, actor, address, action, target, after, checkpoint)
    select 'user', email, '192.0.2.1', 'session.sign-in', email, '{"method": "oidc"}', 0
    from users, generate_series(1, ${LOG_ENTRIES / PEOPLE}::int) round order by round`;
  await sql`analyze`;
  await sql.end();

  const pool = new Pool(server.url);
  const rows: (string | number)[][] = [['Page on Postgres', 'median ms', 'p95 ms']];
  for (const path of PAGES) {
    const times = [];
    const headers = path === '/login' ? {} : { cookie };
    for (let load = 0; load < PAGE_LOADS; load++) times.push(await timed(() => get(pool, path, headers)));
    rows.push([path, median(times), percentile(times, 0.95)]);
  }
  await pool.close();
  printTable(rows);
  console.log(`\nInviting ${PEOPLE} people: ${Math.round(inviting)} ms\n`);
}

console.log(`${describeHardware()}\n`);
const bare = await bareNode();
const starts: (string | number)[][] = [['Seconds to the first page', 'first start', 'restart', 'after a kill']];
const rates: (string | number)[][] = [
  ['Route', 'requests/s', 'of bare Node'],
  ['bare Node server', String(Math.round(bare)), 1],
];

const dataDir = mkdtempSync(join(tmpdir(), 'handrail-bench-'));
const database = await startPostgres();
try {
  await (await measure('embedded', { HANDRAIL_DATA_DIR: dataDir, DATABASE_URL: '' })).server.stop();
  const onPostgres = await measure('Postgres', { DATABASE_URL: database.url });
  await measurePages(onPostgres, database.url).finally(onPostgres.server.stop);
} finally {
  database.stop();
  rmSync(dataDir, { recursive: true, force: true });
}
printTable(starts);
console.log();
printTable(rates);
