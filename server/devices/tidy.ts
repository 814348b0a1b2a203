import { and, eq, isNull, lt } from 'drizzle-orm';
import { db } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { deviceLogins } from '@/db/schema/enrollment';
import type { Job } from '@/server/jobs/job';

const EPHEMERAL_IDLE_HOURS = 12;

/** Ends the credentials of short-lived devices that have gone quiet, and forgets logins that nobody finished. */
export const fleetTidyJob: Job = {
  name: 'fleet-tidy',
  everyMs: 600_000,
  async run() {
    const now = new Date();
    const idleSince = new Date(now.getTime() - EPHEMERAL_IDLE_HOURS * 3_600_000);
    await db()
      .update(devices)
      .set({ revokedAt: now, revokedReason: `Short-lived, and not seen for ${EPHEMERAL_IDLE_HOURS} hours` })
      .where(and(eq(devices.ephemeral, true), isNull(devices.revokedAt), lt(devices.lastSeenAt, idleSince)));
    await db().delete(deviceLogins).where(lt(deviceLogins.expiresAt, now));
  },
};
