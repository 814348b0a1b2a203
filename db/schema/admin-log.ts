import { bigint, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

export const adminLog = pgTable(
  'admin_log',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    at: instant().notNull().defaultNow(),
    actorKind: text().$type<'user' | 'token' | 'device' | 'system' | 'anonymous'>().notNull(),
    /** The person or the device. */
    actorId: uuid(),
    actor: text().notNull(),
    address: text(),
    action: text().notNull(),
    target: text().notNull(),
    before: jsonb(),
    after: jsonb(),
    /** Made with the server's secret, so that a row forged in the database before the next checkpoint is not sealed. */
    mac: text(),
    /** The signed checkpoint that seals this row, once there is one. 0 for a row refused because of its `mac`. */
    checkpoint: integer(),
  },
  (table) => [index().on(table.action, table.id), index().on(table.at), index().on(table.checkpoint)],
);
