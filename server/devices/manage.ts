import { and, eq, inArray, isNull, or } from 'drizzle-orm';
import * as z from 'zod';
import { HandrailError } from '@/core/errors';
import { type Db, db, type Tx } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { exceptions } from '@/db/schema/exceptions';
import { users } from '@/db/schema/people';
import { logAdmin } from '@/server/admin-log/write';
import { type Actor, authorise, can, isPerson } from '@/server/auth/actor';
import { issueBundles, lockDevices } from '@/server/bundles/issue';
import { publish } from '@/server/bus/bus';
import { endExceptions } from '@/server/exceptions/end';
import { emailSchema } from '@/server/people/schemas';
import { visibleTo } from './conditions';
import { teamIdOf } from './teams';

type Device = typeof devices.$inferSelect;

export const deviceChangeSchema = z.strictObject({
  /** The address of the person whom the admin vouches for as its owner; null for nobody. */
  owner: emailSchema.nullable().optional(),
  /** A slug. */
  team: z.string().min(1).max(100).nullable().optional(),
  /** Settles a clone warning: the other machine is this device now, or it is gone. */
  clone: z.enum(['accept', 'dismiss']).optional(),
});

async function lockActiveDevice(tx: Tx, actor: Actor, id: string): Promise<Device> {
  const [device] = await tx
    .select()
    .from(devices)
    .where(and(eq(devices.id, id), visibleTo(actor)))
    .for('no key update');
  if (!device) throw new HandrailError('not-found', 'There is no such device, or it is not yours to see.');
  if (device.revokedAt) throw new HandrailError('conflict', `${device.hostname} has already been revoked.`);
  return device;
}

export async function findActivePerson(tx: Db, email: string): Promise<string> {
  const [person] = await tx
    .select({ id: users.id })
    .from(users)
    .where(and(eq(users.email, email), isNull(users.offboardedAt)));
  if (!person) throw new HandrailError('invalid', `Nobody here has the address ${email}. Invite them first.`);
  return person.id;
}

export async function changeDevice(
  actor: Actor,
  id: string,
  { owner, team, clone }: z.infer<typeof deviceChangeSchema>,
): Promise<void> {
  authorise(actor, 'devices:manage');
  await db().transaction(async (tx) => {
    const device = await lockActiveDevice(tx, actor, id);
    const before = { ownerId: device.ownerId, teamId: device.teamId, machineId: device.machineId, clone: device.clone };
    const after = {
      ownerId: owner === undefined ? before.ownerId : owner && (await findActivePerson(tx, owner)),
      teamId: team === undefined ? before.teamId : team && (await teamIdOf(tx, team)),
      machineId: (clone === 'accept' && before.clone?.machineId) || before.machineId,
      clone: clone ? null : before.clone,
    };
    await tx.update(devices).set(after).where(eq(devices.id, id));
    await logAdmin(tx, actor, {
      action: 'device.change',
      target: device.hostname,
      before,
      after: { ...after, owner, team },
    });
  });
  await publish('bundles-changed', { deviceIds: [id] });
}

/** People may revoke a device that is verifiably theirs, such as a lost laptop. It goes on enforcing. */
export async function revokeDevice(actor: Actor, id: string, reason: string): Promise<void> {
  await db().transaction(async (tx) => {
    const device = await lockActiveDevice(tx, actor, id);
    const own = isPerson(actor) && device.ownerId === actor.userId && can(actor, 'devices:enroll-own');
    if (!own) authorise(actor, 'devices:manage');
    await revokeDevices(tx, actor, [id], reason);
  });
  await publish('bundles-changed', { deviceIds: [id] });
}

/** Ends their credentials and exceptions, and signs each one's last bundle. Publish `bundles-changed` afterwards. */
export async function revokeDevices(tx: Tx, actor: Actor, ids: string[], reason: string): Promise<void> {
  await lockDevices(tx, ids);
  const revoked = await tx
    .update(devices)
    .set({ revokedAt: new Date(), revokedReason: reason })
    .where(and(inArray(devices.id, ids), isNull(devices.revokedAt)))
    .returning({ id: devices.id, hostname: devices.hostname });
  const revokedIds = revoked.map((device) => device.id);
  await endExceptions(tx, actor, inArray(exceptions.deviceId, revokedIds));
  for (const issued of await issueBundles(tx, revokedIds)) {
    await tx
      .update(devices)
      .set({ finalDelivery: await issued.sign() })
      .where(eq(devices.id, issued.deviceId));
  }
  await logAdmin(
    tx,
    actor,
    ...revoked.map(({ id, hostname }) => ({ action: 'device.revoke', target: hostname, after: { id, reason } })),
  );
}

/** A device that only claims the person counts too: a claim can cost a device its access, but never win it any. */
export async function devicesOf(tx: Tx, person: { id: string; email: string }): Promise<string[]> {
  const theirs = or(
    eq(devices.ownerId, person.id),
    and(isNull(devices.ownerId), eq(devices.claimedOwner, person.email), eq(devices.ephemeral, false)),
  );
  const rows = await tx
    .select({ id: devices.id })
    .from(devices)
    .where(and(theirs, isNull(devices.revokedAt)));
  return rows.map((row) => row.id);
}
