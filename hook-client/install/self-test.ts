import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { INPUT_SIZES, type InputSize, type Paths } from '@/hook-client/state/paths';

/** An event that no guard looks at, so the right answer is exit 0 and nothing else. */
const PAYLOAD = JSON.stringify({ hook_event_name: 'HandrailSelfTest' });
const CALL_TIMEOUT_MS = 20_000;
const DAEMON_WAIT_MS = 1500;

function failureOf(paths: Paths, size: InputSize): string | undefined {
  const { error, status, stdout, stderr } = spawnSync(paths.install.relay('claude', size), {
    input: PAYLOAD,
    env: { HOME: paths.home },
    encoding: 'utf8',
    timeout: CALL_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  if (error) return error.message;
  return status === 0 && stdout.trim() === '' ? undefined : `it ended with status ${status}: ${stderr.trim()}`;
}

async function waitForDaemon(paths: Paths): Promise<void> {
  const deadline = Date.now() + DAEMON_WAIT_MS;
  while (!existsSync(join(paths.run, 'slots')) && Date.now() < deadline) await sleep(25);
}

/** Why the relay cannot be used on this machine, if it cannot. The first call starts the daemon; the next go through it. */
export async function relayFailure(paths: Paths): Promise<string | undefined> {
  if (process.platform === 'win32') return 'Windows has no POSIX shell or FIFOs';
  const first = failureOf(paths, 'large');
  if (first) return first;
  await waitForDaemon(paths);
  return INPUT_SIZES.map((size) => failureOf(paths, size)).find(Boolean);
}
