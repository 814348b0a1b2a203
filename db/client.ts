import { drizzle, type PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import { HandrailError } from '@/core/errors';

export type Tx = Parameters<Parameters<PostgresJsDatabase['transaction']>[0]>[0];

/** Anything that runs queries: the pool or an open transaction. */
export type Db = PostgresJsDatabase | Tx;

export interface Connection {
  sql: Sql;
  /** The embedded database has one connection, no LISTEN and no statement timeout. */
  embedded: boolean;
  close(): Promise<void>;
}

// The launcher and the pages are bundled apart, and must share one pool.
const holder = globalThis as { handrailConnection?: Connection };
const wrappers = new WeakMap<Sql, PostgresJsDatabase>();

export function setConnection(opened: Connection | undefined): void {
  holder.handrailConnection = opened;
}

export function connection(): Connection {
  if (!holder.handrailConnection) throw new HandrailError('unavailable', 'The database is not open.');
  return holder.handrailConnection;
}

/** Inside a transaction use its `tx`: on the embedded database's single connection, `db()` would wait forever. */
export function db(): PostgresJsDatabase {
  const { sql } = connection();
  const wrapper = wrappers.get(sql) ?? drizzle(sql, { casing: 'snake_case' });
  wrappers.set(sql, wrapper);
  return wrapper;
}
