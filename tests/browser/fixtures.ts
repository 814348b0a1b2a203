import { type BrowserContext, test as base, type Page } from '@playwright/test';
import type { Role } from '@/core/access';
import { type BuiltServer, startServer } from '../support/server';

export { expect } from '@playwright/test';

export type Person = Awaited<ReturnType<BuiltServer['person']>>;

export async function addSession(context: BrowserContext, url: string, { cookie }: { cookie: string }) {
  const [name, value] = cookie.split('=') as [string, string];
  await context.addCookies([{ name, value, url }]);
}

interface WorkerFixtures {
  /** One server for all the specs that a worker runs, so use names of your own. Start another with `startServer`. */
  server: BuiltServer;
  /** One signed-in person per role, made on first use. The admin owns `server.api`'s token. */
  personAs(role: Role): Promise<Person>;
}

interface TestFixtures {
  /** A page in a browser context of its own, signed in by role or as a given person. `page` is signed out. */
  pageAs(who: Role | Person): Promise<Page>;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  personAs: [
    async ({ server }, use) => {
      const people = new Map<Role, Promise<Person>>();
      await use((role) => {
        if (!people.has(role)) people.set(role, role === 'admin' ? server.firstAdmin() : server.person(role));
        return people.get(role)!;
      });
    },
    { scope: 'worker' },
  ],
  baseURL: ({ server }, use) => use(server.url),
  async pageAs({ browser, server, personAs }, use) {
    const contexts: BrowserContext[] = [];
    await use(async (who) => {
      const context = await browser.newContext({ baseURL: server.url });
      contexts.push(context);
      await addSession(context, server.url, typeof who === 'string' ? await personAs(who) : who);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
