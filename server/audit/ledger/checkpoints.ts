import { asc, desc, isNull, sql } from 'drizzle-orm';
import { type Checkpoint, hashValue, type Manifest } from '@/core/audit/ledger';
import { HOUR_MS } from '@/core/audit/time-range';
import { CHAIN_START } from '@/core/protocol/chain';
import { sha256Hex } from '@/core/protocol/digest';
import { type Db, db, type Tx } from '@/db/client';
import { adminLog } from '@/db/schema/admin-log';
import { checkpoints, eventBatches } from '@/db/schema/audit';
import { batchMac } from '@/server/events/batch-mac';
import { anyOf } from '@/server/events/sql';
import { firstBatches, lockBatches } from '@/server/events/tally';
import type { Job } from '@/server/jobs/job';
import { currentSigner } from '@/server/keys/store';
import { log } from '@/server/observability/log';

/** Whoever reads the ledger holds one checkpoint's rows at a time. */
const MAX_EVENTS = 5000;
const MAX_ROWS = 1000;
/** An idle hour gets a checkpoint too, so that silence can be told from removal. */
const IDLE_MS = HOUR_MS;

export type CheckpointRow = typeof checkpoints.$inferSelect;
export type AdminEntry = Omit<typeof adminLog.$inferSelect, 'checkpoint'>;

export function adminEntryOf({ checkpoint: _, ...entry }: typeof adminLog.$inferSelect): AdminEntry {
  return entry;
}

export async function latestCheckpoint(from: Db): Promise<CheckpointRow | undefined> {
  const [row] = await from.select().from(checkpoints).orderBy(desc(checkpoints.number)).limit(1);
  return row;
}

async function markBatches(tx: Tx, batches: { id: number }[], checkpoint: number): Promise<void> {
  const ids = batches.map(({ id }) => id);
  await tx
    .update(eventBatches)
    .set({ checkpoint })
    .where(sql`${eventBatches.id} = ${anyOf(ids, 'bigint')}`);
}

/** Says whether more is waiting. */
async function sealOne(tx: Tx): Promise<boolean> {
  await lockBatches(tx);
  const { id, month, digest, mac, size } = eventBatches;
  const waiting = await tx
    .select({ id, month, digest, mac, size })
    .from(eventBatches)
    .where(isNull(eventBatches.checkpoint))
    .orderBy(asc(id))
    .limit(MAX_ROWS);
  const entries = await tx
    .select()
    .from(adminLog)
    .where(isNull(adminLog.checkpoint))
    .orderBy(asc(adminLog.id))
    .limit(MAX_ROWS);
  const last = await latestCheckpoint(tx);
  const now = new Date();
  if (waiting.length + entries.length === 0 && last && now.getTime() - last.createdAt.getTime() < IDLE_MS) return false;

  const taken = firstBatches(waiting, MAX_EVENTS);
  const genuine = taken.filter((batch) => batch.mac === batchMac(batch));
  const forged = taken.filter((batch) => !genuine.includes(batch));
  if (forged.length > 0) {
    log().error({ batches: forged.map((batch) => batch.id) }, 'batches that this server did not write were not sealed');
    await markBatches(tx, forged, 0);
  }
  const manifest: Manifest = {
    batches: genuine.map((batch) => ({ id: batch.id, month: batch.month, digest: batch.digest })),
    admin: entries.map((entry) => ({ id: entry.id, hash: hashValue(adminEntryOf(entry)) })),
  };
  const number = (last?.number ?? 0) + 1;
  const previous = last ? sha256Hex(last.signed) : CHAIN_START;
  const checkpoint: Checkpoint = { number, time: now.toISOString(), previous, manifest: hashValue(manifest) };
  const signed = await (await currentSigner(tx)).sign('checkpoint', checkpoint);
  await tx.insert(checkpoints).values({ number, createdAt: now, signed, manifest });
  await markBatches(tx, genuine, number);
  const entryIds = entries.map((entry) => entry.id);
  await tx
    .update(adminLog)
    .set({ checkpoint: number })
    .where(sql`${adminLog.id} = ${anyOf(entryIds, 'bigint')}`);
  return taken.length < waiting.length || Math.max(waiting.length, entries.length) === MAX_ROWS;
}

/** Signs every event and admin log entry that no checkpoint covers yet. */
export async function sealWaiting(signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await db().transaction(sealOne)));
}

export const checkpointJob: Job = { name: 'audit-checkpoint', everyMs: 15_000, run: sealWaiting };
