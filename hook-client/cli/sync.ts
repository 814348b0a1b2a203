import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { HandrailError, isHandrailError, messageOf } from '@/core/errors';
import { canonicalJson } from '@/core/protocol/digest';
import { queueSize } from '@/hook-client/queue/size';
import { deployClient } from '@/hook-client/relay/deploy';
import { writeJson } from '@/hook-client/state/files';
import { currentPaths, type Paths } from '@/hook-client/state/paths';
import { PolicyHolder } from '@/hook-client/state/policy-holder';
import { Device } from '@/hook-client/sync/device';
import { enrolledOrManaged } from '@/hook-client/sync/managed';
import { type NetworkOptions, resolveNetwork } from '@/hook-client/sync/network';
import { failureDetails } from '@/hook-client/sync/server';
import { plural, print, printJson, printNote } from './output';

/** Long enough for the daemon to finish a batch with a slow server. */
const UPLOADER_WAIT_MS = 60_000;
const MAX_TRIES = 3;
const MAX_PATIENCE_MS = 10_000;

/** After `npm install -g` of another version, the hooks still run the old copy until it is replaced. */
function refreshCopy(paths: Paths): void {
  if (paths.mode === 'managed' || !existsSync(paths.install.client)) return;
  try {
    if (deployClient(paths)) printNote("Updated the hooks' copy of the client.");
  } catch (error) {
    printNote(`The hooks' copy of the client could not be updated: ${messageOf(error)}`);
  }
}

/** A CI job has no later chance, so a server that asks for a short wait gets it. */
async function patiently<T>(request: () => Promise<T>, triesLeft = MAX_TRIES - 1): Promise<T> {
  try {
    return await request();
  } catch (error) {
    const waitMs = failureDetails(error).retryAfterMs || 500;
    if (!isHandrailError(error) || error.code !== 'rate-limited' || triesLeft === 0 || waitMs > MAX_PATIENCE_MS)
      throw error;
    await sleep(waitMs);
    return patiently(request, triesLeft - 1);
  }
}

/** Returns how many events it delivered. A refused policy does not hold back the report of it. */
export async function syncDevice(device: Device): Promise<number> {
  const failure = await patiently(() => device.checkIn()).catch((error: unknown) => error);
  if (failure && !(isHandrailError(failure) && failure.code === 'untrusted')) throw failure;
  const delivered = await patiently(() => device.flush({ waitMs: UPLOADER_WAIT_MS }));
  if (failure) throw failure;
  // The first check-in counted these as queued.
  if (delivered > 0) await patiently(() => device.checkIn());
  return delivered;
}

export async function sync(options: NetworkOptions & { json?: boolean }): Promise<void> {
  const paths = currentPaths();
  const saved = await enrolledOrManaged(paths);
  const enrolled = { ...saved, network: resolveNetwork(saved.serverUrl, options, saved.network) };
  refreshCopy(paths);
  const holder = new PolicyHolder(paths);
  const device = new Device(paths, enrolled, holder);
  const before = (await device.applied())?.bundle.policyVersion;
  const delivered = await syncDevice(device).catch((cause) => {
    const { queued } = queueSize(paths);
    const left = queued > 0 ? ` ${plural(queued, 'event')} ${queued === 1 ? 'stays' : 'stay'} queued.` : '';
    throw new HandrailError(isHandrailError(cause) ? cause.code : 'internal', messageOf(cause) + left, { cause });
  });
  // New network settings are kept only once they have worked.
  if (canonicalJson(enrolled) !== canonicalJson(saved)) writeJson(paths.enrollment, enrolled);
  const { policyVersion } = (await holder.current()).bundle;
  if (options.json) return printJson({ policyVersion, delivered, ...queueSize(paths) });
  const policy =
    policyVersion === before
      ? `Policy version ${policyVersion} is current.`
      : `Applied policy version ${policyVersion}.`;
  print(`${policy} ${delivered > 0 ? `Delivered ${plural(delivered, 'event')}.` : 'No events are waiting.'}`);
}
