import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { HandrailError } from '@/core/errors';

/** How long the database of a server that was just killed may take to let go. */
const PATIENCE_MS = 2000;

/**
 * Two PGlite processes on one folder silently lose commits. The lock is a listening socket, which, unlike a file
 * with a process id, cannot outlive its owner. Its path is relative because socket paths must be short.
 */
export async function lockWorkingFolder(): Promise<void> {
  const folder = process.cwd();
  const windows = process.platform === 'win32';
  const address = windows ? `\\\\.\\pipe\\handrail-${createHash('sha256').update(folder).digest('hex')}` : 'lock';
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await listen(address))) {
    if (Date.now() > deadline) {
      throw new HandrailError(
        'conflict',
        `Another Handrail server is using ${folder}. Stop it, or set HANDRAIL_DATA_DIR to another folder.`,
      );
    }
    if (windows || (await answers(address))) await sleep(50);
    else rmSync(address, { force: true });
  }
}

async function listen(address: string): Promise<boolean> {
  try {
    await once(createServer((socket) => socket.destroy()).listen(address), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}

function answers(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(address, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'EAGAIN'));
  });
}
