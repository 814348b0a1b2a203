import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';

const SILENCE_SECONDS = 3;

/** It answers the first beat to prove that its shell has `read -t`, which bash, zsh and busybox do and dash does not. */
const SCRIPT = `read -r -t 60 beat || exit; echo; while read -r -t ${SILENCE_SECONDS} beat; do :; done; kill -9 "$1"`;

export interface Watchdog {
  beat(): void;
  stop(): void;
}

/**
 * The relay cannot time out, so a frozen daemon would hang it. This process kills a daemon that
 * falls silent, which ends its FIFOs and sends every waiting relay to the one-shot client.
 */
export async function startWatchdog(onLost: () => void): Promise<Watchdog> {
  const shell = ['/bin/bash', '/usr/bin/bash'].find(existsSync) ?? '/bin/sh';
  // In a session of its own, so that what stops the daemon's process group does not stop it too.
  const child = spawn(shell, ['-c', SCRIPT, 'watchdog', String(process.pid)], {
    env: {} as NodeJS.ProcessEnv,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const beat = (): void => void child.stdin.write('\n');
  child.stdin.on('error', () => child.kill('SIGKILL'));
  beat();
  const [first] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  if (!Buffer.isBuffer(first)) throw new Error(`${shell} has no "read -t". Install bash.`);
  child.on('exit', onLost);
  return { beat, stop: () => void child.off('exit', onLost).kill('SIGKILL') };
}
