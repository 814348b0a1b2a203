import * as z from 'zod';
import { hashDetail } from '@/core/protocol/chain';
import { canonicalJson, sha256Hex } from '@/core/protocol/digest';
import type { StoredEvent } from './stored-event';

export function hashValue(value: unknown): string {
  return sha256Hex(canonicalJson(value));
}

type Erasable = Pick<StoredEvent, 'salt' | 'text' | 'span' | 'effects'>;

export const ERASED: Erasable = { salt: '', text: '', span: null, effects: [] };

export function detailHashOf({ salt, text, span, effects }: Erasable): string {
  return hashDetail({ salt, text, span: span ?? undefined, effects });
}

/**
 * Covers what the device sent and what the server added, such as the owner. The text counts only through its
 * salted hash, so that it can be erased.
 */
export function leafOf(event: Omit<StoredEvent, 'batchId'>, detailHash: string): string {
  return hashValue({ ...event, ...ERASED, erasure: null, batchId: null, detailHash });
}

/** What one checkpoint seals. A batch's digest is the hash of its leaves. */
export const manifestSchema = z.object({
  batches: z.array(z.object({ id: z.int(), month: z.string(), digest: z.string() })),
  admin: z.array(z.object({ id: z.int(), hash: z.string() })),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const checkpointSchema = z.object({
  number: z.int().positive(),
  time: z.string(),
  /** The hash of the previous checkpoint's signed text. */
  previous: z.string(),
  /** The hash of the manifest. */
  manifest: z.string(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** The server's word that something is gone on purpose. */
export const removalSchema = z.union([
  z.object({ event: z.string(), detailHash: z.string(), at: z.string(), by: z.string(), reason: z.string() }),
  z.object({ month: z.string(), lastBatch: z.int(), events: z.int(), at: z.string() }),
]);
export type Removal = z.infer<typeof removalSchema>;
