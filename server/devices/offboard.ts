import { and, eq, or, type SQL } from 'drizzle-orm';
import type { Tx } from '@/db/client';
import { enrollmentTokens } from '@/db/schema/enrollment';
import { exceptions } from '@/db/schema/exceptions';
import type { Actor } from '@/server/auth/actor';
import { revokeTokens } from '@/server/enrollment/tokens';
import { endExceptions } from '@/server/exceptions/end';
import { devicesOf, revokeDevices } from './manage';

export interface EndedAccess {
  devices: number;
  enrollmentTokens: number;
  exceptions: number;
}

/** The fleet's share of offboarding a person. Publish `bundles-changed` once the transaction has committed. */
export async function endFleetAccess(
  tx: Tx,
  actor: Actor,
  person: { id: string; email: string },
): Promise<EndedAccess> {
  const deviceIds = await devicesOf(tx, person);
  // An emergency protects other people, so it runs its few hours whoever began it.
  const theirs = or(
    eq(exceptions.userId, person.id),
    and(eq(exceptions.requestedBy, person.id), eq(exceptions.kind, 'exception')),
  );
  const ended = await endExceptions(tx, actor, theirs as SQL);
  await revokeDevices(tx, actor, deviceIds, `${person.email} was offboarded`);
  return {
    devices: deviceIds.length,
    enrollmentTokens: await revokeTokens(tx, actor, eq(enrollmentTokens.createdBy, person.id)),
    exceptions: ended,
  };
}
