import type { Field } from '@/core/audit/fields';
import type { SearchParams } from '@/core/audit/links';
import { formatQuery, queryFor } from '@/core/audit/query';
import type { StoredEvent } from '@/core/audit/stored-event';
import { DAY_MS, HOUR_MS, isoTime } from '@/core/audit/time-range';
import { seededRandom } from '@/server/demo/random';

const VALUES: [Field, (event: StoredEvent) => string | null | undefined][] = [
  ['user', (event) => event.owner],
  ['team', (event) => event.teams[0]],
  ['device', (event) => event.hostname],
  ['repo', (event) => event.repo],
  ['branch', (event) => event.branch],
  ['rule', (event) => event.rules[0]],
  ['rule', (event) => event.rules[1]],
  ['verdict', (event) => event.verdict],
  ['severity', (event) => event.severity],
  ['agent', (event) => event.agent],
  ['tool', (event) => event.tool],
  ['session', (event) => event.session],
];

/** Random searches whose values and words come from stored events, over a history of `days` that ends at `end`. */
export function randomSearches(sample: StoredEvent[], end: number, days: number) {
  const random = seededRandom(3);

  /** Half the time the values come from different events, so that the search may match nothing at all. */
  function filters(event: StoredEvent): string {
    const together = random.below(2) === 0;
    const terms = Array.from({ length: 1 + random.below(3) }, (_, place) => {
      const [field, read] = random.pick(VALUES);
      const term = queryFor({ [field]: read(together ? event : random.pick(sample)) });
      return term && place > 0 && random.below(8) === 0 ? `!${term}` : term;
    });
    return terms.join(' ').trim() || filters(event);
  }

  /** A word, a longer piece of the text, or one time in ten a word that no event has. */
  function text(event: StoredEvent): string {
    const start = random.below(Math.max(1, event.text.length - 8));
    const word = random.pick(event.text.match(/[\w.-]{3,}/g)!);
    const piece = random.below(2) ? word : event.text.slice(start, start + 8 + random.below(16));
    return formatQuery([{ negated: false, text: random.below(10) ? piece : `${word}zq` }]);
  }

  /** The dashboard's presets, all time, or a range whose ends are any millisecond. */
  function range(): SearchParams {
    const length = random.pick([HOUR_MS, DAY_MS, 7 * DAY_MS, 30 * DAY_MS, 30 * DAY_MS, 90 * DAY_MS, 0, -1]);
    if (length === 0) return {};
    if (length > 0) return { from: isoTime(end - length - random.below(length / 30)) };
    const [to, from] = [random.below(days * DAY_MS), random.below(days * DAY_MS)].sort((a, b) => a - b);
    return { from: isoTime(end - from!), to: isoTime(end - to!) };
  }

  // A list is searched over all time, which is its worst case.
  return {
    range,
    filters: () => ({ q: filters(random.pick(sample)) }),
    text: () => ({ q: text(random.pick(sample)) }),
    both: (event = random.pick(sample)) => ({ q: `${filters(event)} ${text(event)}` }),
  };
}
