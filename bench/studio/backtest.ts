import { setTimeout as sleep } from 'node:timers/promises';
import { recorder } from '../../tests/policy/recorded';
import { manyRules } from '../../tests/policy/rules';
import { enrolUploader } from '../../tests/support/events';
import { startServer } from '../../tests/support/server';
import { median, percentile, printTable } from '../hook/measure';
import { someCall } from './calls';

const EVENTS = 100_000;
const DEVICES = 50;
const SPREAD_MS = 6 * 86_400_000;

export async function run() {
  const server = await startServer();
  try {
    const { policy } = (await server.api.get('/policy')).body;
    const calls = Array.from({ length: 4400 }, (_, n) => someCall(n)).map(recorder(policy));
    const now = Date.now();
    for (let device = 0; device < DEVICES; device++) {
      const uploader = await enrolUploader(server, { hostname: `laptop-${device}` });
      const numbers = Array.from({ length: EVENTS / DEVICES }, (_, n) => n * DEVICES + device);
      await uploader.record(
        ...numbers.map((n) => ({ ...calls[n % calls.length], time: now - Math.floor((SPREAD_MS * n) / EVENTS) })),
      );
    }

    /** Times a request that needs the database, over and over, until `work` is done. */
    async function beside<T>(work: Promise<T>) {
      const waits: number[] = [];
      let done = false;
      const start = performance.now();
      const timed = work
        .then((result) => ({ result, seconds: (performance.now() - start) / 1000 }))
        .finally(() => (done = true));
      while (!done) {
        const sent = performance.now();
        const { status } = await server.api.get('/me');
        if (status !== 200) throw new Error(`The request beside the backtest answered ${status}.`);
        waits.push(performance.now() - sent);
        await sleep(50);
      }
      return { ...(await timed), waits: [median(waits), percentile(waits, 0.95), Math.max(...waits)] };
    }

    const rows: (string | number)[][] = [
      ['Backtest', 'Events', 'Stopped', 'Seconds', 'Other request, ms: median', '95%', 'worst'],
    ];
    rows.push(['None running', '', '', '', ...(await beside(sleep(2000))).waits]);
    for (const count of [10, 1000]) {
      const { result, seconds, waits } = await beside(
        server.api.post('/policy/backtest', { policy: { ...policy, rules: manyRules(count) } }),
      );
      const { scanned, counts } = JSON.parse(result.body.trim().split('\n').at(-1));
      if (scanned !== EVENTS) throw new Error(`The backtest saw ${scanned} events.`);
      rows.push([`${count} new rules`, String(scanned), String(counts.stopped), seconds, ...waits]);
    }
    printTable(rows);
  } finally {
    await server.stop();
  }
}
