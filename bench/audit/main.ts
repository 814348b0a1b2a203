import { execFileSync } from 'node:child_process';
import { createReadStream, readdirSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startPostgres } from '../../tests/support/postgres';
import { startServer } from '../../tests/support/server';
import { describeHardware } from '../hook/measure';
import { prepareDatabase } from './load';
import { measureExport, measureIngest, measureReads } from './measure';

const { values } = parseArgs({
  options: {
    embedded: { type: 'boolean', default: false },
    events: { type: 'string' },
    rounds: { type: 'string', default: '200' },
    only: { type: 'string', default: 'reads,export,ingest' },
    'skip-build': { type: 'boolean', default: false },
    verbose: { type: 'boolean', default: false },
  },
});
const total = Number(values.events ?? (values.embedded ? 200_000 : 10_000_000));
const rounds = Number(values.rounds);

/** The targets are for a database that fits in memory, so every file is read once first. */
async function warmCache(folder: string) {
  const tables = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /^\d+\/[\d.]+$/.test(name),
  );
  for (const name of tables) await finished(createReadStream(join(folder, name), { highWaterMark: 2 ** 22 }).resume());
}

async function onPostgres() {
  const folder = join(tmpdir(), `audit-bench-${total}`);
  console.log(
    `Postgres with ${total} events. They are kept in ${folder} for the next run; delete it when you are done.`,
  );
  const settings = { shared_buffers: '3GB', work_mem: '32MB', random_page_cost: '1.1', max_wal_size: '4GB' };
  const postgres = await startPostgres({ folder, settings });
  try {
    const end = await prepareDatabase(postgres.url, total);
    if (values.only === 'load') return;
    await warmCache(join(folder, 'data/base'));
    const server = await startServer({ DATABASE_URL: postgres.url });
    try {
      if (values.only.includes('reads')) await measureReads(server, end, 365, rounds, values.verbose);
      if (values.only.includes('export')) await measureExport(server, total / 10, end);
      if (values.only.includes('ingest')) await measureIngest(server, Math.min(total, 100_000), 0.01);
    } finally {
      await server.stop();
    }
  } finally {
    postgres.stop();
  }
}

async function onEmbedded() {
  const days = 85;
  console.log(`The embedded database with ${total} events, all uploaded through the API.`);
  const server = await startServer({ DATABASE_URL: '' });
  try {
    await measureIngest(server, total, days);
    // Lets the background jobs finish with the burst.
    await sleep(total / 4);
    console.log(
      `Data folder: ${execFileSync('du', ['-sh', server.env.HANDRAIL_DATA_DIR!]).toString().split('\t')[0]}.`,
    );
    if (values.only.includes('reads')) await measureReads(server, Date.now(), days, rounds, values.verbose);
    if (values.only.includes('export')) await measureExport(server, total, Date.now());
  } finally {
    await server.stop();
  }
}

if (!values['skip-build'] && values.only !== 'load')
  execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' });
await (values.embedded ? onEmbedded() : onPostgres());
console.log(
  `${describeHardware()}; load average ${loadavg()
    .map((load) => load.toFixed(1))
    .join(', ')}`,
);
