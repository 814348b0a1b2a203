import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { getTableColumns, sql as query } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import postgres, { type Sql } from 'postgres';
import { events } from '@/db/events';
import { tallyEvents } from '@/server/events/tally';
import { toRow } from '@/server/events/to-row';
import { syntheticCompany } from './synthetic';

const ROWS_A_BATCH = 20;
const YEAR_MS = 365 * 86_400_000;
const COLUMNS = Object.entries(getTableColumns(events)).map(([key, column]) => ({
  key,
  name: column.name,
  type: column.getSQLType(),
}));

function copyValue(value: any, type: string): string {
  if (value === null) return '\\N';
  if (type === 'jsonb') return JSON.stringify(value).replaceAll('\\', '\\\\');
  return type === 'text[]' ? `{${value.join(',')}}` : value;
}

/** The time of event `n` of `total`, over a year in which the volume triples. */
function timeOf(n: number, total: number, end: number): number {
  return Math.floor(end - YEAR_MS + (YEAR_MS * (Math.sqrt(1 + (8 * n) / total) - 1)) / 2);
}

/** Copies rows straight into monthly tables and indexes them afterwards: uploading ten million would take an hour. */
async function loadEvents(sql: Sql, total: number, end: number): Promise<void> {
  const { random, origins, event, hex } = syntheticCompany(2);
  const monthOf = (n: number) => new Date(timeOf(n, total, end)).toISOString().slice(0, 7);
  for (let n = 0; n < total; ) {
    const month = monthOf(n);
    const table = `events_${month.replace('-', '_')}`;
    await sql.unsafe(`create table ${table} (like events)`);
    const copy = await sql.unsafe(`copy ${table} (${COLUMNS.map((each) => each.name)}) from stdin`).writable();
    while (n < total && monthOf(n) === month) {
      let lines = '';
      for (let rows = 0; rows < 200 && n < total && monthOf(n) === month; rows++, n++) {
        const now = timeOf(n, total, end);
        const device = random.rank(origins.length);
        const row: any = toRow({ event: event(now, device), seq: n + 1, hash: hex(64), origin: origins[device]!, now });
        row.batchId = -1 - Math.floor(n / ROWS_A_BATCH);
        lines += `${COLUMNS.map(({ key, type }) => copyValue(row[key], type)).join('\t')}\n`;
      }
      if (!copy.write(lines)) await once(copy, 'drain');
    }
    await finished(copy.end());
    await attachMonth(sql, table);
    await sql.unsafe(`vacuum (freeze, analyze) ${table}`);
    console.log(`Loaded ${month}: ${n.toLocaleString('en')} events so far.`);
  }
}

async function attachMonth(sql: Sql, table: string): Promise<void> {
  const start = new Date(`${table.slice(-7).replace('_', '-')}-01T00:00:00Z`);
  const end = new Date(Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1));
  await sql.unsafe(
    `alter table events attach partition ${table} for values from ('${start.toISOString()}') to ('${end.toISOString()}')`,
  );
}

const TALLIES = ['event_counts', 'event_groups'];

async function tablesIn(sql: Sql, schema: string): Promise<string[]> {
  return (await sql`select tablename from pg_tables where schemaname = ${schema}`).map((row) => row.tablename);
}

const isMonth = (table: string) => /^events_\d/.test(table);

/** Sets the loaded months aside and drops the rest, so that they outlive a change of schema and the last run's uploads. */
async function clearAround(sql: Sql): Promise<void> {
  for (const table of (await tablesIn(sql, 'public')).filter(isMonth)) {
    await sql.unsafe(`delete from ${table} where batch_id > 0`);
    await sql.unsafe(`alter table events detach partition ${table}; alter table ${table} set schema bench`);
  }
  for (const table of await tablesIn(sql, 'public')) await sql.unsafe(`drop table ${table} cascade`);
  await sql.unsafe('drop schema if exists drizzle cascade; drop function if exists ensure_event_partition');
}

/** Leaves an instance that has never started but holds `total` events, and gives the time of the newest. */
export async function prepareDatabase(url: string, total: number): Promise<number> {
  const sql = postgres(url, {
    max: 1,
    onnotice: () => {},
    connection: { TimeZone: 'UTC', maintenance_work_mem: '1GB' },
  });
  const orm = drizzle(sql, { casing: 'snake_case' });
  await sql`create schema if not exists bench`;
  await clearAround(sql);
  await migrate(orm, { migrationsFolder: 'db/migrations' });
  const kept = await tablesIn(sql, 'bench');

  if (kept.includes('loaded')) {
    for (const table of kept.filter(isMonth)) {
      await sql.unsafe(`alter table bench.${table} set schema public`);
      await attachMonth(sql, table);
    }
  } else {
    const end = Date.now();
    await loadEvents(sql, total, end);
    await sql.unsafe(`create table bench.loaded as select ${end}::float8 as "end"`);
  }
  if (kept.includes('event_counts')) {
    for (const table of TALLIES) await sql.unsafe(`insert into ${table} table bench.${table}`);
  } else {
    console.log('Counting the loaded events…');
    for (let last = 0; last > -total / ROWS_A_BATCH; last -= 2500) {
      await tallyEvents(orm, query`batch_id < ${last}::bigint and batch_id >= ${last - 2500}::bigint`);
    }
    for (const table of TALLIES) await sql.unsafe(`create table bench.${table} as table ${table}`);
  }
  await sql`vacuum`;
  await sql.unsafe(`analyze ${TALLIES}`);
  const [loaded] = await sql`select "end" from bench.loaded`;
  await sql.end();
  return loaded!.end;
}
