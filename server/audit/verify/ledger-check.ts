import * as z from 'zod';
import {
  checkpointSchema,
  detailHashOf,
  ERASED,
  hashValue,
  leafOf,
  type Manifest,
  removalSchema,
} from '@/core/audit/ledger';
import type { StoredEvent } from '@/core/audit/stored-event';
import { CHAIN_START } from '@/core/protocol/chain';
import { sha256Hex } from '@/core/protocol/digest';
import type { PublicKey } from '@/core/protocol/signature';
import type { LedgerRecord } from '../ledger/records';
import type { Report } from './report';
import { openSigned, trustedKeys } from './trust';

type Of<Type extends LedgerRecord['type']> = Extract<LedgerRecord, { type: Type }>;

const evidenceEndSchema = z.object({ first: z.int(), last: z.int(), by: z.string(), at: z.string() });

/** Checks ledger records as they stream past, holding only what the current checkpoint still expects. */
export class LedgerCheck {
  /** The number of the first checkpoint that was seen. */
  first: number | undefined;
  end: z.infer<typeof evidenceEndSchema> | undefined;
  private keys: PublicKey[] = [];
  /** The highest batch that retention removed from each month. */
  private readonly removed = new Map<string, number>();
  private previous: { number: number; hash: string } | undefined;
  private batches = new Map<number, Manifest['batches'][number]>();
  private admin = new Map<number, string>();
  private leaves = new Map<string, string>();
  private batchId: number | undefined;

  constructor(
    private readonly roots: string[],
    private readonly report: Report,
  ) {}

  async take(record: LedgerRecord): Promise<void> {
    switch (record.type) {
      case 'start':
        return this.start(record);
      case 'checkpoint':
        return this.checkpoint(record);
      case 'admin':
        return this.entry(record);
      case 'batch':
        return this.batch(record);
      case 'event':
        return this.event(record.event);
      case 'end':
        this.end = await openSigned('export', evidenceEndSchema, record.signed, this.keys);
    }
  }

  /** Goes on with batches that no checkpoint lists, and that can be checked only against their own hashes. */
  expectUnsealed(batches: Manifest['batches']): void {
    this.close();
    this.batches = new Map(batches.map((batch) => [batch.id, batch]));
  }

  /** Reports what the current checkpoint lists and has not come. Call it once more after the last record. */
  close(): void {
    this.closeBatch();
    for (const id of this.admin.keys()) this.report.add('removed', `admin log entry ${id}`);
    for (const { id, month } of this.batches.values()) {
      if (id <= (this.removed.get(month) ?? 0)) this.report.count('batches removed by retention');
      else this.report.add('removed', `batch ${id}`, `its events are from ${month}`);
    }
    this.admin.clear();
    this.batches.clear();
  }

  private closeBatch(): void {
    for (const id of this.leaves.keys()) this.report.add('removed', `event ${id}`);
    this.leaves.clear();
  }

  private async start({ keys, removals }: Of<'start'>): Promise<void> {
    this.keys = await trustedKeys(keys, this.roots);
    for (const signed of removals) {
      const removal = await openSigned('removal', removalSchema, signed, this.keys);
      if (!removal || !('month' in removal)) this.report.add('unsigned', 'a record of retention');
      else this.removed.set(removal.month, Math.max(removal.lastBatch, this.removed.get(removal.month) ?? 0));
    }
  }

  private async checkpoint({ signed, manifest }: Of<'checkpoint'>): Promise<void> {
    this.close();
    const { report, previous } = this;
    const checkpoint = await openSigned('checkpoint', checkpointSchema, signed, this.keys);
    const expected = (previous?.number ?? 0) + 1;
    const number = checkpoint?.number ?? expected;
    const subject = `checkpoint ${number}`;
    if (!checkpoint) {
      report.add('unsigned', subject, 'if it is older than a root rotation, give the earlier root key too');
    } else if (checkpoint.manifest !== hashValue(manifest)) {
      report.add('edited', subject, 'its list of contents is not the one that was signed');
    } else if (previous && number > expected) {
      report.add('removed', `checkpoint ${expected}`, `the next one is ${number}`);
    } else if ((previous || number === 1) && checkpoint.previous !== (previous?.hash ?? CHAIN_START)) {
      report.add('edited', subject, 'it does not follow from the one before');
    }
    report.count('checkpoints');
    report.checkpoint = { number, signed };
    this.first ??= number;
    this.previous = { number, hash: sha256Hex(signed) };
    this.batches = new Map(manifest.batches.map((batch) => [batch.id, batch]));
    this.admin = new Map(manifest.admin.map(({ id, hash }) => [id, hash]));
  }

  private entry({ entry }: Of<'admin'>): void {
    this.report.count('admin log entries');
    this.compare(`admin log entry ${entry.id}`, this.admin.get(entry.id), hashValue(entry));
    this.admin.delete(entry.id);
  }

  private batch({ id, leaves }: Of<'batch'>): void {
    this.closeBatch();
    this.compare(`batch ${id}`, this.batches.get(id)?.digest, hashValue(leaves));
    this.batches.delete(id);
    this.batchId = id;
    this.leaves = new Map(Object.entries(leaves));
  }

  private async event(event: StoredEvent): Promise<void> {
    const subject = `event ${event.id}`;
    this.report.count('events');
    const leaf = leafOf(event, event.erasure?.detailHash ?? detailHashOf(event));
    this.compare(subject, this.leaves.get(event.id), event.batchId === this.batchId ? leaf : '');
    this.leaves.delete(event.id);
    if (!event.erasure) return;

    const { signed, ...claim } = event.erasure;
    const removal = await openSigned('removal', removalSchema, signed, this.keys);
    if (!removal || hashValue(removal) !== hashValue({ ...claim, event: event.id })) {
      this.report.add('edited', subject, 'its text is gone, and the server signed no erasure');
    } else if (detailHashOf(event) !== detailHashOf(ERASED)) {
      this.report.add('edited', subject, 'it was erased, and has text again');
    } else {
      this.report.count('erased events');
    }
  }

  private compare(subject: string, sealed: string | undefined, actual: string): void {
    if (sealed === undefined) this.report.add('inserted', subject);
    else if (sealed !== actual) this.report.add('edited', subject);
  }
}
