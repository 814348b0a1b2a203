import * as z from 'zod';
import { messageOf } from '@/core/errors';
import { parseJson, readIfPresent, writeJson } from './files';
import { log } from './log';
import type { Paths } from './paths';

const lastSyncSchema = z.object({
  /** When the server last answered a check-in, by this machine's clock. */
  at: z.number().optional(),
  /** Why the latest attempt failed, if it did. */
  error: z.string().optional(),
  revoked: z.boolean().optional(),
  /** How far this machine's clock is ahead of the server's. */
  clockSkewMs: z.number().optional(),
});
export type LastSync = z.infer<typeof lastSyncSchema>;

export function readLastSync(paths: Paths): LastSync {
  return parseJson(readIfPresent(paths.lastSync), lastSyncSchema) ?? {};
}

/** It is only for people to read, so failing to write it fails nothing else. */
export function noteSync(paths: Paths, news: LastSync): void {
  try {
    const before = readLastSync(paths);
    if (news.error && news.error === before.error) return;
    if (news.error) log(paths, `Sync failed: ${news.error}`);
    writeJson(paths.lastSync, news.error ? { ...before, ...news } : news);
  } catch (error) {
    log(paths, `The sync could not be noted: ${messageOf(error)}`);
  }
}
