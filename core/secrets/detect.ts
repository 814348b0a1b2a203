import { findAssignments } from './assignments';
import type { SecretMatch } from './match';
import { findPasswords } from './passwords';
import { findPrivateKeys } from './private-keys';
import { endWithTail } from './values';
import { findVendorTokens } from './vendor-tokens';

export type { SecretMatch };

const SHORTEST_FINDING = 14;

/** Sorts matches and joins those that overlap. Of two that start together, the one listed first names the format. */
export function mergeMatches(matches: SecretMatch[]): SecretMatch[] {
  const merged: SecretMatch[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else merged.push({ ...match });
  }
  return merged;
}

/**
 * Every real-looking credential in the text, in order and never overlapping. It runs in linear time, and nothing in
 * the text can switch it off.
 */
export function findSecrets(text: string): SecretMatch[] {
  if (text.length < SHORTEST_FINDING) return [];
  const found = mergeMatches(
    [findPrivateKeys, findVendorTokens, findPasswords, findAssignments].flatMap((find) => find(text)),
  );
  return found.map((match, at) => ({
    ...match,
    end: endWithTail(text, match.end, found[at + 1]?.start ?? text.length),
  }));
}
