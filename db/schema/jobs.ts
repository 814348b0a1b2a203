import { pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

/** Which background job is due, and whether a replica is running it. */
export const jobRuns = pgTable('job_runs', {
  name: text().primaryKey(),
  dueAt: instant().notNull(),
  leasedUntil: instant(),
});
