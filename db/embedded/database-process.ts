import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { messageOf } from '@/core/errors';
import { openDurable } from './durable-pglite';
import { lockWorkingFolder } from './lock';
import type { StartReport } from './start';

async function serve(dataDir: string): Promise<string> {
  process.chdir(dataDir);
  await lockWorkingFolder();
  const database = await openDurable(join(dataDir, 'postgres'));

  // PGlite accepts any password, so only a private folder keeps other users out.
  const socketDir = mkdtempSync(join(tmpdir(), 'handrail-db-'));
  process.on('exit', () => rmSync(socketDir, { recursive: true, force: true }));
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(socketDir)}` : join(socketDir, 'socket');
  const server = new PGLiteSocketServer({ db: database, path });
  await server.start();

  process.once('message', async () => {
    await server.stop();
    await database.close();
    process.exit(0);
  });
  return path;
}

// The server decides when to stop: Ctrl-C reaches both processes, and requests may still be finishing.
process.on('SIGINT', () => {});
process.on('SIGTERM', () => {});
// The server was killed. Every commit is on disk, so leave at once and free the folder for its successor.
process.on('disconnect', () => process.exit(1));
// It may have been killed while this module was still loading.
if (!process.connected) process.exit(1);

const report: StartReport = await serve(process.argv[2] ?? '').then(
  (socketPath) => ({ socketPath }),
  (error: unknown) => ({ error: messageOf(error) }),
);
process.send?.(report, () => 'error' in report && process.exit(1));
