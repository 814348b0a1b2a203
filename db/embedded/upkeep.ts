import type { Sql } from 'postgres';

/** By how much a table may outgrow its last vacuum: a share of its size, plus pages. */
const GROWTH = { factor: 1.25, pages: 16 };

/**
 * Does what a Postgres server's background processes would, which PGlite lacks. Without it dead rows pile up, the
 * planner has no statistics, and a start after a crash replays ever more log. Returns the tables that it vacuumed.
 */
export async function keepUp(sql: Sql): Promise<string[]> {
  const grown = await sql<{ name: string }[]>`
    select relname as name from pg_class
    where relkind = 'r' and relnamespace = 'public'::regnamespace
      and pg_relation_size(oid) / 8192 > relpages * ${GROWTH.factor}::float8 + ${GROWTH.pages}::int`;
  // One at a time, so that requests get the single connection in between.
  for (const { name } of grown) await sql`vacuum (analyze) ${sql(name)}`;
  await sql`checkpoint`;
  return grown.map(({ name }) => name);
}
