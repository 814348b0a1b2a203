import * as z from 'zod';
import { db } from '@/db/client';
import { teamMembers, users } from '@/db/schema/people';
import { logAdmin } from '../admin-log/write';
import { type Actor, authorise } from '../auth/actor';
import { createLinks } from '../auth/links';
import { teamIdsBySlug } from '../teams/read';
import { parseAddressList } from './address-list';
import { defaultName, roleSchema, slugSchema } from './schemas';

/** Keeps a statement under Postgres's 65,535 parameters. */
const MEMBERSHIPS_PER_INSERT = 10_000;

export const invitationsSchema = z.strictObject({
  addresses: z
    .string()
    .describe('Addresses separated by lines or commas, or CSV with the headings email, name, role, teams.'),
  role: roleSchema.default('developer').describe('For those whose row names none.'),
  teams: z.array(slugSchema).max(100).default([]).describe("Added to each row's teams."),
});

export const invitedSchema = z.object({
  invited: z.array(z.object({ id: z.uuid(), email: z.string(), link: z.string() })),
  existing: z.array(z.string()).describe('Addresses that already have an account, and were left as they are.'),
});
export type Invited = z.infer<typeof invitedSchema>;

export async function invitePeople(actor: Actor, input: z.infer<typeof invitationsSchema>): Promise<Invited> {
  authorise(actor, 'people:manage');
  const people = parseAddressList(input.addresses).map(({ email, name, role, teams }) => ({
    id: crypto.randomUUID(),
    email,
    name: name ?? defaultName(email),
    role: role ?? input.role,
    teams: [...new Set([...teams, ...input.teams])],
  }));

  return db().transaction(async (tx) => {
    const teamIds = await teamIdsBySlug(
      tx,
      people.flatMap(({ teams }) => teams),
    );
    const created = await tx.insert(users).values(people).onConflictDoNothing().returning({ id: users.id });
    const links = await createLinks(
      tx,
      'invitation',
      created.map(({ id }) => id),
    );
    const added = people.filter(({ id }) => links.has(id));

    const memberships = added.flatMap(({ id, teams }) =>
      teams.map((slug) => ({ userId: id, teamId: teamIds.get(slug) ?? '' })),
    );
    while (memberships.length > 0) await tx.insert(teamMembers).values(memberships.splice(0, MEMBERSHIPS_PER_INSERT));
    await logAdmin(
      tx,
      actor,
      ...added.map(({ email, name, role, teams }) => ({
        action: 'person.invite',
        target: email,
        after: { name, role, teams },
      })),
    );
    return {
      invited: added.map(({ id, email }) => ({ id, email, link: links.get(id) ?? '' })),
      existing: people.filter(({ id }) => !links.has(id)).map(({ email }) => email),
    };
  });
}
