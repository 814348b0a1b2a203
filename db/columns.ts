import { type PgTimestampBuilderInitial, timestamp } from 'drizzle-orm/pg-core';

/** A point in time, to the millisecond, so that a JavaScript date used as a cursor finds its row again. */
export const instant = (): PgTimestampBuilderInitial<''> =>
  timestamp({ withTimezone: true, precision: 3, mode: 'date' });
