import { randomFillSync } from 'node:crypto';
import { openSync, readSync } from 'node:fs';

/** Kept open for the life of the process. `null` where there is none, as on Windows and in a bare sandbox. */
let device: number | null | undefined;

function openDevice(): number | null {
  try {
    return process.platform === 'win32' ? null : openSync('/dev/urandom', 'r');
  } catch {
    return null;
  }
}

/** Asks the system directly where it can, since loading `node:crypto` makes a one-shot call a tenth slower. */
export function randomBytes(size: number): Buffer {
  const bytes = Buffer.alloc(size);
  if (device === undefined) device = openDevice();
  return device !== null && readSync(device, bytes) === size ? bytes : randomFillSync(bytes);
}
