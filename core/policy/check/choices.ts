import { diffChars } from 'diff';

const MAX_LISTED = 16;

function distance(a: string, b: string): number {
  const changes = diffChars(a.toLowerCase(), b.toLowerCase(), { maxEditLength: 4 });
  if (!changes) return Number.POSITIVE_INFINITY;
  return changes.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
}

/** A sentence that offers the known word closest to a mistyped one, or else lists them if they are few. */
export function offerChoices(given: string, known: readonly string[]): string {
  const [closest] = known
    .map((word) => ({ word, distance: distance(given, word) }))
    .filter(({ word, distance }) => distance <= Math.min(3, word.length / 2))
    .sort((a, b) => a.distance - b.distance);
  if (closest) return ` Did you mean "${closest.word}"?`;
  return known.length > 0 && known.length <= MAX_LISTED ? ` Choose from: ${known.join(', ')}.` : '';
}
