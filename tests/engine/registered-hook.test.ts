import { afterAll, beforeAll, expect, it } from 'vitest';
import { corpusFiles, readCases } from '../support/cases';
import { type Client, enrolledClient } from '../support/client';
import { createFixture, FEATURE_BRANCH } from '../support/guard-fixture';
import { type LocalServer, startLocalServer } from '../support/local-server';

const fixture = createFixture();
let server: LocalServer;
let client: Client;

beforeAll(async () => {
  server = await startLocalServer();
  client = await enrolledClient(server, { home: fixture.home, project: fixture.project });
});

afterAll(async () => {
  await client.remove();
  await server.stop();
  fixture.remove();
});

it.each(['main', FEATURE_BRANCH])(
  'gives the reported cases on %s their labels through the built hook',
  async (branch) => {
    const cases = corpusFiles()
      .filter((file) => file.endsWith('reported.jsonl'))
      .flatMap(readCases)
      .filter((each) => (each.branch ?? FEATURE_BRANCH) === branch);
    fixture.switchTo(branch);
    const outcomes: string[] = [];
    for (const { id, tool, input } of cases) {
      const { verdict } = await client.tool(tool, fixture.fill(input));
      outcomes.push(`${id} ${verdict.replace(/deny|ask/, 'stop')}`);
    }
    expect(outcomes.length).toBeGreaterThan(5);
    expect(outcomes).toEqual(cases.map((each) => `${each.id} ${each.expect}`));
  },
);
