import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drizzle } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import type { Sql } from 'postgres';
import { HandrailError } from '@/core/errors';
import { connection, db } from './client';

const JOURNAL = 'meta/_journal.json';

/** Refuses data that has had more migrations than this version knows, which it could only damage. */
function readJournal(migrationsFolder: string, applied: number): { entries: unknown[] } {
  const journal = JSON.parse(readFileSync(join(migrationsFolder, JOURNAL), 'utf8')) as { entries: unknown[] };
  if (applied <= journal.entries.length) return journal;
  throw new HandrailError('conflict', 'That data is from a newer version of Handrail. Upgrade this one first.');
}

/** Applies what is missing in one transaction, so a crash halfway leaves the earlier schema. */
export async function runMigrations(migrationsFolder: string): Promise<void> {
  readJournal(migrationsFolder, await appliedMigrations(connection().sql));
  await migrate(db(), { migrationsFolder });
}

/** Lets one replica at a time migrate and seed. The embedded database already has a single owner. */
export async function withStartLock(work: () => Promise<void>): Promise<void> {
  const { sql, embedded } = connection();
  if (embedded) return work();
  await sql.begin(async (holder) => {
    await holder`select pg_advisory_xact_lock(hashtext('handrail:start'))`;
    await work();
  });
}

export async function appliedMigrations(sql: Sql): Promise<number> {
  const [table] = await sql<
    { name: string | null }[]
  >`select to_regclass('drizzle.__drizzle_migrations')::text as name`;
  return table?.name ? (await sql`select 1 from drizzle.__drizzle_migrations`).length : 0;
}

/** Builds the schema as it stood after the first `count` migrations, for the rows of a backup from that time. */
export async function migrateTo(sql: Sql, migrationsFolder: string, count: number): Promise<void> {
  const journal = readJournal(migrationsFolder, count);
  // The migrator applies all that a folder's journal lists, so it gets a copy with a shorter one.
  const copy = mkdtempSync(join(tmpdir(), 'handrail-migrations-'));
  try {
    cpSync(migrationsFolder, copy, { recursive: true });
    writeFileSync(join(copy, JOURNAL), JSON.stringify({ ...journal, entries: journal.entries.slice(0, count) }));
    await migrate(drizzle(sql), { migrationsFolder: copy });
  } finally {
    rmSync(copy, { recursive: true });
  }
}
