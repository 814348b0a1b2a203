import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { parseJson } from '../state/files';

/** The end of a transcript is enough, and a long session's whole file is not quick to parse. */
const TAIL_BYTES = 8 * 1024 * 1024;

export interface TranscriptEntry {
  type?: string;
  uuid: string;
  parentUuid: string | null;
  /** The entry as JSON text. */
  line: string;
}

function readTail(path: string): string {
  const fd = openSync(path, 'r');
  try {
    const { size } = fstatSync(fd);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    return tail.toString('utf8', 0, readSync(fd, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(fd);
  }
}

/** The latest messages of a Claude Code transcript, oldest first, from every branch. */
export function readTranscript(path: string | undefined): TranscriptEntry[] {
  if (!path || !existsSync(path)) return [];
  const schema = z.object({ type: z.string().optional(), uuid: z.string(), parentUuid: z.string().nullable() });
  return readTail(path)
    .split('\n')
    .flatMap((line) => {
      const entry = line.includes('"parentUuid"') ? parseJson(line, schema) : undefined;
      return entry ? [{ ...entry, line }] : [];
    });
}

/** The messages that lead to the latest one, newest first. A rewind leaves the others behind. */
export function currentBranch(entries: TranscriptEntry[]): TranscriptEntry[] {
  const unvisited = new Map(entries.map((entry) => [entry.uuid, entry]));
  const branch: TranscriptEntry[] = [];
  for (let entry = entries.at(-1); entry; entry = unvisited.get(entry.parentUuid ?? '')) {
    unvisited.delete(entry.uuid);
    branch.push(entry);
  }
  return branch;
}
