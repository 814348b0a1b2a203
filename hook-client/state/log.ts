import { appendFileSync, renameSync, statSync } from 'node:fs';
import { redactSecrets } from '@/core/secrets/redact';
import type { Paths } from './paths';

const MAX_LOG_BYTES = 256 * 1024;

/** For the client's own affairs. Nothing from a call may be passed here. */
export function log(paths: Paths, message: string): void {
  try {
    const size = statSync(paths.log, { throwIfNoEntry: false })?.size ?? 0;
    if (size > MAX_LOG_BYTES) renameSync(paths.log, `${paths.log}.1`);
    const line = `${new Date().toISOString()} [${process.pid}] ${redactSecrets(message).replaceAll('\n', ' ')}\n`;
    appendFileSync(paths.log, line, { mode: 0o600 });
  } catch {
    // With a full or read-only disk there is nowhere left to write, and check-ins report that.
  }
}
