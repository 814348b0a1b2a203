import { and, eq, isNull } from 'drizzle-orm';
import { DAY_MS, HOUR_MS } from '@/core/audit/time-range';
import type { TriageStatus } from '@/core/audit/triage';
import { compilePolicy } from '@/core/policy/compile';
import { AGENT_IDS } from '@/core/protocol/event';
import { db } from '@/db/client';
import { devices } from '@/db/schema/devices';
import { organisation, teamMembers, teams, users } from '@/db/schema/people';
import { saveSearch } from '@/server/audit/saved-searches';
import { addNote } from '@/server/audit/triage';
import { SYSTEM } from '@/server/auth/actor';
import { config } from '@/server/config/config';
import { createDevice } from '@/server/devices/create';
import { searchEvents } from '@/server/events/search';
import type { Job } from '@/server/jobs/job';
import { submitPolicy } from '@/server/policy/publish';
import { currentPolicy } from '@/server/policy/read';
import { type Enforced, Laptop } from './laptop';
import { type Random, seededRandom } from './random';
import { DEMO_RULES } from './stories';

const PEOPLE = 28;
const WITHOUT_DEVICE = 2;
const SILENT_DAYS = 12;

const TEAMS = [
  { slug: 'web', name: 'Web', repos: ['shop/storefront', 'shop/design-system', 'shop/checkout'] },
  { slug: 'payments', name: 'Payments', repos: ['payments/ledger', 'payments/gateway'] },
  { slug: 'data', name: 'Data', repos: ['data/pipelines', 'data/notebooks'] },
  { slug: 'platform', name: 'Platform', repos: ['platform/infra', 'platform/deploy'] },
];

const TRIAGED: [query: string, status: TriageStatus, comment: string][] = [
  ['rule:production-cluster', 'false-alarm', 'Reading logs changes nothing. The rule should leave out kubectl logs.'],
  ['rule:destructive-deletes', 'real', 'The agent put a folder outside the project in its clean-up command.'],
  ['rule:releases-through-pipeline', 'real', 'The README still describes releasing by hand.'],
];

async function hire(random: Random): Promise<Laptop[]> {
  const staffed = TEAMS.map((team) => ({ ...team, id: crypto.randomUUID() }));
  const laptops: Laptop[] = [];
  await db().transaction(async (tx) => {
    await tx.update(organisation).set({ name: 'Demo' }).where(eq(organisation.singleton, true));
    await tx.insert(teams).values(staffed.map(({ id, slug, name }) => ({ id, slug, name })));
    for (let number = 1; number <= PEOPLE; number++) {
      const [id, name, team] = [crypto.randomUUID(), `dev-${String(number).padStart(3, '0')}`, random.skewed(staffed)];
      await tx.insert(users).values({ id, name, email: `${name}@example.com`, role: 'developer' });
      await tx.insert(teamMembers).values({ teamId: team.id, userId: id });
      if (number > PEOPLE - WITHOUT_DEVICE) continue;
      const os = random.skewed(['darwin', 'linux']);
      const machine = { hostname: `${name}-laptop`, os, osUser: 'dev', machineId: id, clientVersion: config().version };
      const { deviceId } = await createDevice(tx, machine, { ownerId: id }, '192.0.2.1');
      const problems =
        number === 9 ? [{ code: 'hooks-missing', message: 'The hooks are no longer in Claude Code’s settings.' }] : [];
      const repos = team.repos.map((repo) => `git.example.com/${repo}`);
      laptops.push(
        new Laptop({ id: deviceId, machine, team: team.slug, repos, agent: random.skewed(AGENT_IDS), problems }),
      );
    }
  });
  return laptops;
}

async function enforced(): Promise<Enforced> {
  const { version, policy } = await currentPolicy();
  return { version, policy: compilePolicy(policy) };
}

/** Office hours in UTC, quiet weekends, and more use as the weeks go by. */
function sessionEnds(random: Random, now: number, days: number): number[] {
  return Array.from({ length: days + 1 }, (_, day) => {
    const midnight = (Math.floor(now / DAY_MS) - days + day) * DAY_MS;
    const weekend = [0, 6].includes(new Date(midnight).getUTCDay());
    const sessions = weekend ? random.below(3) : 5 + Math.floor(day / 8) + random.below(5);
    return Array.from({ length: sessions }, () => midnight + 8 * HOUR_MS + random.below(10 * HOUR_MS));
  })
    .flat()
    .filter((end) => end < now)
    .sort((a, b) => a - b);
}

async function investigate(): Promise<void> {
  for (const [q, status, comment] of TRIAGED) {
    const [event] = (await searchEvents(SYSTEM, { q, limit: 1 })).events;
    if (event?.groupKey) await addNote(SYSTEM, event.groupKey, { status, comment });
  }
  await saveSearch(SYSTEM, { name: 'Workarounds', query: 'is:workaround', threshold: 1, windowMinutes: 60 });
  await saveSearch(SYSTEM, {
    name: 'Blocks in payments',
    query: 'team:payments verdict:deny',
    threshold: 20,
    windowMinutes: 15,
  });
  await saveSearch(SYSTEM, {
    name: 'Would have been blocked',
    query: 'is:monitored',
    threshold: null,
    windowMinutes: 60,
  });
}

/** Fills a new instance with a company and its last `days`, and returns the job that keeps its agents busy. */
export async function generateCompany(days: number): Promise<Job> {
  const random = seededRandom(2027);
  const now = Date.now();
  const { version, policy } = await currentPolicy();
  await submitPolicy(SYSTEM, {
    baseVersion: version,
    policy: { ...policy, rules: DEMO_RULES },
    note: 'Add the company’s own rules',
  });
  const first = await enforced();
  const laptops = await hire(random);
  const active = laptops.slice(0, -1);
  const silentSince = now - SILENT_DAYS * DAY_MS;

  for (const end of sessionEnds(random, now, days)) {
    const pool = end < silentSince ? laptops : active;
    await (random.below(2) ? random.pick(pool) : random.skewed(pool)).work(random, first, 1 + random.below(6), end);
  }
  for (const laptop of laptops) {
    await laptop.checkIn(first.version);
    await laptop.backdate(new Date(now - (days + 1) * DAY_MS), new Date(active.includes(laptop) ? now : silentSince));
  }
  await investigate();

  let applied = first;
  return {
    name: 'demo-activity',
    everyMs: 5000,
    async run() {
      // A policy that the visitor publishes rolls out, and judges what happens next.
      const published = (await currentPolicy()).version !== applied.version;
      if (published) applied = await enforced();
      const working = random.pick(active);
      const inService = await db().$count(devices, and(eq(devices.id, working.facts.id), isNull(devices.revokedAt)));
      for (const laptop of published ? active : [working]) await laptop.checkIn(applied.version);
      if (inService && random.below(2)) await working.work(random, applied, 1, Date.now());
    },
  };
}
