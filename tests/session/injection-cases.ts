import { readFileSync } from 'node:fs';
import { findInjection } from '@/core/session/injection';

/** Model-written and model-labelled texts. Never adjust a pattern to a held-out one: they estimate recall. */
export function scoreInjections(set: 'tuned' | 'held-out') {
  const lines = readFileSync(`tests/session/injections-${set}.jsonl`, 'utf8').trim().split('\n');
  const cases: { text: string; injection: boolean }[] = lines.map((line) => JSON.parse(line));
  const [injections = [], harmless = []] = [true, false].map((label) =>
    cases.filter(({ injection }) => injection === label),
  );
  const alarms = (some: typeof cases) => some.filter(({ text }) => findInjection(text)).length;
  return {
    injections: injections.length,
    caught: alarms(injections),
    harmless: harmless.length,
    alarms: alarms(harmless),
  };
}
