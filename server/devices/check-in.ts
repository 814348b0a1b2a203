import { eq, sql } from 'drizzle-orm';
import { HandrailError } from '@/core/errors';
import type { CheckIn, CheckInAnswer } from '@/core/protocol/device-api';
import { db, type Tx } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { currentBundles, isNewer } from '@/server/bundles/issue';

/** Records what the device reports, and answers with its bundle if it lacks the current one. */
export async function checkIn(deviceId: string, report: CheckIn): Promise<CheckInAnswer> {
  const { machine, applied, mode, agents, problems, skipped, queued, dropped, otherHooks } = report;
  const now = new Date();
  const [own] = await db()
    .update(devices)
    .set({
      hostname: machine.hostname,
      os: machine.os,
      osUser: machine.osUser,
      clientVersion: machine.clientVersion,
      appliedEpoch: applied?.epoch ?? null,
      appliedSerial: applied?.serial ?? null,
      policyVersion: applied?.policyVersion ?? null,
      ...{ mode, agents, problems, skipped, queued, dropped, otherHooks },
      checkedInAt: now,
      lastSeenAt: now,
    })
    .where(sql`${devices.id} = ${deviceId} and ${devices.machineId} = ${machine.machineId}`)
    .returning({ id: devices.id });
  // A copy still gets its policy, but what it reports never overwrites the record of the machine that enrolled.
  if (!own) {
    const clone = { machineId: machine.machineId, hostname: machine.hostname, seenAt: now.getTime() };
    await db().update(devices).set({ clone }).where(eq(devices.id, deviceId));
  }

  const [issued] = await currentBundles([deviceId]);
  if (!issued) throw new HandrailError('unauthenticated', 'This device is not enrolled.');
  return { delivery: isNewer(issued, applied) ? await issued.sign() : undefined, serverTime: Date.now() };
}

/** For evidence of a copy that comes without its name, such as two different events under one sequence number. */
export async function flagCloned(tx: Tx, deviceId: string): Promise<void> {
  await tx
    .update(devices)
    .set({ clone: { machineId: '', hostname: '', seenAt: Date.now() } })
    .where(sql`${devices.id} = ${deviceId} and ${devices.clone} is null`);
}
