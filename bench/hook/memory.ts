import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, run } from '../../tests/support/client';

const IDLE_MS = 2000;

/** A shell starts processes more quickly than Node does. */
const LOOP =
  'n=$3; while :; do for f in "$2"/*; do "$1" <"$f" >/dev/null 2>&1; n=$((n - 1)); [ $n = 0 ] && exit 0; done; done';

export async function idleMegabytes(pid: number) {
  await sleep(IDLE_MS);
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

/** The idle daemon's resident memory after each tenth of `calls` calls through the relay. */
export async function memoryOver(client: Client, payloads: string[], calls: number) {
  const folder = join(client.home, 'payloads');
  mkdirSync(folder);
  for (const [at, payload] of payloads.entries()) writeFileSync(join(folder, String(at)), payload);
  const pid = client.daemonPid()!;
  const args = ['-c', LOOP, 'sh', client.paths.install.relay('claude', 'small'), folder, String(Math.ceil(calls / 20))];
  const env = { ...client.env, CLAUDE_PROJECT_DIR: client.project };
  const samples: number[] = [];
  for (let step = 0; step < 10; step++) {
    await Promise.all([run('/bin/sh', args, { env }), run('/bin/sh', args, { env })]);
    samples.push(await idleMegabytes(pid));
  }
  if (client.daemonPid() !== pid) throw new Error('The daemon was replaced during the run.');
  return samples;
}
