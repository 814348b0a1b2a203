import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { getTableColumns } from 'drizzle-orm';
import type { Sql } from 'postgres';
import { events } from '@/db/events';
import { toRow } from '@/server/events/to-row';
import { syntheticCompany } from './synthetic';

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
export async function loadEvents(sql: Sql, total: number, end: number): Promise<void> {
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
        row.batchId = -1 - Math.floor(n / 20);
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

export async function attachMonth(sql: Sql, table: string): Promise<void> {
  const start = new Date(`${table.slice(-7).replace('_', '-')}-01T00:00:00Z`);
  const end = new Date(Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1));
  await sql.unsafe(
    `alter table events attach partition ${table} for values from ('${start.toISOString()}') to ('${end.toISOString()}')`,
  );
}
