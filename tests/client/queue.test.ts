import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { HandrailError } from '@/core/errors';
import { CHAIN_START, hashEvent } from '@/core/protocol/chain';
import type { Upload } from '@/core/protocol/device-api';
import type { AuditEvent } from '@/core/protocol/event';
import { createEvent } from '@/hook-client/queue/create-event';
import { queueSize } from '@/hook-client/queue/size';
import { listSpooled, spoolEvent } from '@/hook-client/queue/spool';
import { type FlushOptions, flushQueue } from '@/hook-client/queue/uploader';
import { type Paths, userPaths } from '@/hook-client/state/paths';

let paths: Paths;
let stored: { seq: number; previous: string; hash: string; event: AuditEvent }[];

function reset() {
  for (const folder of [paths.state, paths.run]) rmSync(folder, { recursive: true, force: true });
  stored = [];
}

beforeEach(() => {
  paths = userPaths(mkdtempSync(join(tmpdir(), 'handrail-queue-')));
  stored = [];
});

afterEach(() => {
  reset();
  rmSync(paths.home, { recursive: true });
});

function spool(text: string, verdict: 'deny' | 'pass' = 'deny') {
  const event = createEvent({ kind: 'call', verdict, severity: 'low', matches: [], text, effects: [] }, {});
  expect(spoolEvent(paths, event)).toBe(true);
  return event;
}

/** Deduplicates on the sequence number alone, so that an event numbered twice would show twice. */
async function receive({ entries }: Upload) {
  for (const entry of entries) if (entry.seq > stored.length) stored.push(entry as (typeof stored)[number]);
  return { acknowledged: entries.at(-1)!.seq };
}

const down = () => Promise.reject(new HandrailError('unavailable', 'Down.'));
const flush = (options: Partial<FlushOptions> = {}) =>
  flushQueue({ paths, deviceId: 'device', send: receive, ...options });
const texts = () => stored.filter(({ event }) => event.kind === 'call').map(({ event }) => event.detail.text);
const dropped = () => stored.reduce((sum, { event }) => sum + (event.dropped ?? 0), 0);

function expectWholeChain(device = 'device') {
  stored.forEach(({ seq, previous, hash, event }, at) => {
    expect([seq, previous]).toEqual([at + 1, stored[at - 1]?.hash ?? CHAIN_START]);
    expect(hash).toBe(hashEvent({ previous, device, seq, event: JSON.parse(JSON.stringify(event)) }));
  });
}

test('whatever fails, each event arrives once or is counted as dropped, in one chain', async () => {
  const senders = {
    deliver: receive,
    refuse: down,
    loseAnswer: (upload: Upload) => receive(upload).then(down),
    takeOne: ({ entries }: Upload) => receive({ entries: entries.slice(0, 1) }),
    overclaim: async () => ({ acknowledged: 1_000_000 }),
  };
  const step = fc.oneof(fc.integer({ min: 1, max: 5 }), fc.constantFrom('damage', ...Object.keys(senders)));
  const property = fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
    reset();
    let made = 0;
    for (const each of steps) {
      if (typeof each === 'number') for (let at = 0; at < each; at++) spool(`event ${made++}`);
      else if (each === 'damage') for (const { file } of listSpooled(paths).slice(-1)) truncateSync(file, 20);
      else
        await flush({ send: senders[each as 'deliver'], maxQueued: 8 }).catch((error) =>
          expect(error.code).toBe('unavailable'),
        );
    }
    await flush();
    expect(new Set(texts()).size).toBe(texts().length);
    expect(texts().length + dropped()).toBe(made);
    expect(queueSize(paths)).toEqual({ queued: 0, dropped: dropped() });
    expectWholeChain();
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a full queue drops routine events first, then the newest', async () => {
  for (const text of ['routine 1', 'block 1', 'routine 2', 'block 2', 'block 3'])
    spool(text, text.startsWith('block') ? 'deny' : 'pass');
  await expect(flush({ send: down, maxQueued: 2 })).rejects.toThrow('Down');
  expect(listSpooled(paths)).toHaveLength(2);
  await flush();
  expect([texts(), dropped()]).toEqual([['block 1', 'block 2'], 3]);
});

test('half-written and foreign files do not jam the queue', async () => {
  const [empty, cut] = [spool('empty'), spool('cut'), spool('whole')];
  truncateSync(join(paths.queue, `${empty.id}.json`));
  truncateSync(join(paths.queue, `${cut.id}.json`), 50);
  writeFileSync(join(paths.queue, `${cut.id}.tmp`), '{"id":');
  writeFileSync(join(paths.queue, '.DS_Store'), 'x');
  await flush();
  expect([texts(), dropped()]).toEqual([['whole'], 2]);
});

test('a damaged ledger loses no event', async () => {
  spool('in doubt');
  await expect(flush({ send: down })).rejects.toThrow();
  truncateSync(join(paths.queue, 'ledger.json'), 30);
  await flush();
  expect(texts()).toEqual(['in doubt']);
});

test('a batch that a proxy finds too large is sent in parts', async () => {
  for (let at = 0; at < 9; at++) spool(`event ${at}`);
  const send = (upload: Upload) =>
    upload.entries.length > 2 ? Promise.reject(new HandrailError('too-large', '413')) : receive(upload);
  expect(await flush({ send })).toBe(9);
  expectWholeChain();
});

test('two uploaders at once share one chain', async () => {
  for (let at = 0; at < 600; at++) spool(`event ${at}`);
  const counts = await Promise.all([flush({ waitMs: 60_000 }), flush({ waitMs: 60_000 })]);
  expect([counts[0] + counts[1], new Set(texts()).size, stored.length]).toEqual([600, 600, 600]);
  expectWholeChain();
});

test("after a new enrolment, what was pending starts the new device's chain", async () => {
  spool('left over');
  await expect(flush({ send: down })).rejects.toThrow();
  await flush({ deviceId: 'next' });
  expect(texts()).toEqual(['left over']);
  expectWholeChain('next');
});

test('events that no disk would take are counted', async () => {
  const untraced = { count: 3 };
  mkdirSync(paths.queue, { recursive: true });
  await flush({ untraced });
  expect([dropped(), untraced.count]).toEqual([3, 0]);
  expect(readdirSync(paths.queue).sort()).toEqual(['ledger.json', 'lock']);
});
