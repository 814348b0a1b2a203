import { bigint, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { KeyList, SignedKeyList } from '../../core/protocol/key-list';
import { instant } from '../columns';

/** Only keys that are in use or about to be. A retired key is deleted, and an offline root is never here. */
export const privateKeys = pgTable('private_keys', {
  fingerprint: text().primaryKey(),
  sealed: text().notNull(),
  createdAt: instant().notNull().defaultNow(),
});

/** Every key list that was ever current. Old ones still verify audit checkpoints. */
export const keyLists = pgTable('key_lists', {
  version: integer().primaryKey(),
  epoch: bigint({ mode: 'number' }).notNull(),
  change: text().$type<'created' | 'rotate-signing' | 'rotate-root' | 'new-epoch'>().notNull(),
  list: jsonb().$type<KeyList>().notNull(),
  link: jsonb().$type<SignedKeyList>().notNull(),
  createdAt: instant().notNull().defaultNow(),
});
