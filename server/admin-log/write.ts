import type { Db } from '@/db/client';
import { adminLog } from '@/db/schema/admin-log';
import { type Actor, actorLabel, isPerson } from '../auth/actor';

export interface AdminChange {
  /** `noun.verb`, such as `policy.publish`. */
  action: string;
  /** What was changed, as a person would search for it: an address, a host name, a version. */
  target: string;
  /** Never a secret, a hash or event text. */
  before?: unknown;
  after?: unknown;
}

/** Someone who is not signed in, such as the author of a failed sign-in. */
export interface Stranger {
  kind: 'anonymous';
  address: string;
}

function actorColumns(actor: Actor | Stranger): Pick<typeof adminLog.$inferInsert, 'actor' | 'actorId' | 'address'> {
  if (actor.kind === 'anonymous') return { actor: 'anonymous', address: actor.address };
  if (actor.kind === 'system') return { actor: actorLabel(actor) };
  return { actor: actorLabel(actor), actorId: isPerson(actor) ? actor.userId : actor.deviceId, address: actor.address };
}

/** Call it with the transaction that makes the change, so that neither exists without the other. */
export async function logAdmin(tx: Db, actor: Actor | Stranger, ...changes: AdminChange[]): Promise<void> {
  if (changes.length === 0) return;
  await tx
    .insert(adminLog)
    .values(changes.map((change) => ({ actorKind: actor.kind, ...actorColumns(actor), ...change })));
}
