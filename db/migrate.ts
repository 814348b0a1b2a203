import { migrate } from 'drizzle-orm/postgres-js/migrator';
import { connection, db } from './client';

/** Applies what is missing in one transaction, so a crash halfway leaves the earlier schema. */
export async function runMigrations(migrationsFolder: string): Promise<void> {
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
