import { type SQL, sql } from 'drizzle-orm';
import { isoTime } from '@/core/audit/time-range';

type Element = 'text' | 'uuid' | 'bigint';

/** A list as one parameter. It is never cast from text: Postgres would parse it again for every row that it tests. */
export function arrayOf(values: readonly (string | number)[], type: Element): SQL {
  const literal = `{${values.map((value) => `"${String(value).replace(/["\\]/g, '\\$&')}"`).join(',')}}`;
  return sql`${literal}::${sql.raw(type)}[]`;
}

export function anyOf(values: readonly (string | number)[], type: Element): SQL {
  return sql`any(${arrayOf(values, type)})`;
}

export function timeOf(time: number): SQL {
  return sql`${isoTime(time)}::timestamptz`;
}

/** Milliseconds since 1970, as a number. */
export function millisOf(time: SQL): SQL<number> {
  return sql<number>`round(date_part('epoch', ${time}) * 1000)`;
}

/** Counting is estimated costly enough for Postgres to compile it, which takes longer than the counting. */
export const NO_JIT = sql`set local jit = off`;
