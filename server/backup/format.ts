import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import * as z from 'zod';
import { HandrailError, messageOf } from '@/core/errors';

/** A backup is gzipped JSON Lines: this header, chunks of rows, and an end. */
const headerSchema = z.object({
  handrailBackup: z.literal(1),
  createdAt: z.iso.datetime(),
  /** How many migrations the database had, which fixes the columns of every row. */
  migrations: z.int().positive(),
  /** The event table's partitions, as `YYYY-MM`. */
  months: z.array(z.string()),
  secret: z.string().optional(),
  /** Sealed text, with which a wrong secret is noticed before anything is restored. */
  secretCheck: z.string(),
});
export type Header = z.infer<typeof headerSchema>;

/** Rows are Postgres's own text form of a record, which keeps every type exactly. */
const chunkSchema = z.object({ table: z.string(), rows: z.array(z.string()) });
const endSchema = z.object({ end: z.literal(true), sequences: z.record(z.string(), z.string()) });
const entrySchema = z.union([chunkSchema, endSchema]);
export type Entry = z.infer<typeof entrySchema>;

export interface BackupSummary {
  createdAt: string;
  /** Rows by table. */
  rows: Record<string, number>;
}

async function* readLines<Line>(file: string, schemaAt: (index: number) => z.ZodType<Line>): AsyncGenerator<Line> {
  // A failure destroys the last stream with its error, which the loop below then throws.
  const input = pipeline(createReadStream(file), createGunzip(), () => {});
  let index = 0;
  try {
    for await (const line of createInterface({ input })) yield schemaAt(index++).parse(JSON.parse(line));
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError ? `line ${index} is not in a format that this version knows` : messageOf(cause);
    throw new HandrailError('invalid', `${file} is not a whole Handrail backup: ${reason}`, { cause });
  } finally {
    input.destroy();
  }
}

export async function readHeader(file: string): Promise<Header> {
  for await (const header of readLines(file, () => headerSchema)) return header;
  throw new HandrailError('invalid', `${file} is empty.`);
}

/** Throws at the end unless the file was whole, so use what it yields inside a transaction. */
export async function* readEntries(file: string): AsyncGenerator<Entry> {
  let ended = false;
  for await (const line of readLines<Header | Entry>(file, (index) => (index === 0 ? headerSchema : entrySchema))) {
    if ('handrailBackup' in line) continue;
    ended = 'end' in line;
    yield line;
  }
  if (!ended) throw new HandrailError('invalid', `${file} is not a whole Handrail backup: it was cut short.`);
}
