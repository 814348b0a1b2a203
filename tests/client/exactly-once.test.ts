import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApiServer } from '../support/api-server';
import { type Client, enrolledClient } from '../support/client';
import type { ServerProcess } from '../support/server-process';
import { denyProgram, publishRules } from '../support/simulated-device';

const EVENTS = 10_000;
/** A prompt that mentions several forbidden files makes an event for each, which keeps the test short. */
const FILES_PER_PROMPT = 16;
const CALLERS = 4;

let server: ServerProcess;
let client: Client;

beforeAll(async () => {
  server = await startApiServer();
  const noReports = { id: 'no-reports', when: { effect: 'read', path: 'report-*' }, action: 'deny', message: 'No.' };
  await publishRules(server.api, denyProgram('helm'), noReports);
  client = await enrolledClient(server);
});

afterAll(async () => {
  await client?.remove();
  await server?.stop();
});

test('10,000 events each arrive exactly once while the daemon and the server are killed at random', async () => {
  const dice = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: 4, numRuns: 1000 });
  const roll = () => dice.pop()! / 1000;
  const kills = { daemon: 0, server: 0 };
  let made = 0;
  let calls = 0;

  async function call() {
    const count = calls++ % 4 === 0 ? Math.min(FILES_PER_PROMPT, EVENTS - made) : 1;
    const names = Array.from({ length: count }, () => `report-${made++}`);
    if (count === 1) return expect((await client.bash(`helm get ${names[0]}`)).verdict).toBe('deny');
    for (const name of names) writeFileSync(join(client.project, name), '');
    const prompt = names.map((name) => `@${name}`).join(' ');
    const { stdout } = await client.relay(
      client.payload({ hook_event_name: 'UserPromptSubmit', prompt }),
      'claude',
      'large',
    );
    expect(JSON.parse(stdout).decision).toBe('block');
  }

  /** Paced by progress, not by time, so that a slow machine sees as many kills as a quick one. */
  async function killNowAndThen(everyEvents: number, kill: () => unknown) {
    for (;;) {
      const due = made + everyEvents * (0.5 + roll());
      while (made < Math.min(due, EVENTS)) await sleep(5);
      if (made >= EVENTS) return;
      await kill();
    }
  }

  await Promise.all([
    ...Array.from({ length: CALLERS }, async () => {
      while (made < EVENTS) await call();
    }),
    killNowAndThen(500, () => {
      const pid = client.daemonPid();
      if (pid && process.kill(pid, 'SIGKILL')) kills.daemon++;
    }),
    killNowAndThen(1500, async () => {
      await server.restart();
      kills.server++;
    }),
  ]);
  expect(JSON.parse((await client.cli('sync', '--json')).stdout)).toMatchObject({ queued: 0, dropped: 0 });

  const { body } = await server.api.get('/events/export?format=jsonl');
  const events = (body as string)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const numbers = events.map((event) => Number(/report-(\d+)/.exec(event.text)?.[1])).sort((a, b) => a - b);
  expect(events.filter(({ kind }) => kind !== 'call')).toEqual([]);
  expect(numbers).toEqual(Array.from({ length: EVENTS }, (_, at) => at));
  expect(kills.daemon).toBeGreaterThan(5);
  expect(kills.server).toBeGreaterThan(0);
}, 300_000);
