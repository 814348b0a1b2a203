import { findAssignments } from './assignments';
import type { SecretMatch } from './match';
import { findPasswords } from './passwords';
import { findPrivateKeys } from './private-keys';
import { findVendorTokens } from './vendor-tokens';

export type { SecretMatch };

const SHORTEST_FINDING = 14;

/**
 * Every real-looking credential in the text, in order and never overlapping. It runs in linear time, and nothing in
 * the text can switch it off.
 */
export function findSecrets(text: string): SecretMatch[] {
  if (text.length < SHORTEST_FINDING) return [];
  // The sort is stable, so of two findings at one place the earlier, more exact finder names the format.
  const all = [findPrivateKeys, findVendorTokens, findPasswords, findAssignments].flatMap((find) => find(text));
  const merged: SecretMatch[] = [];
  for (const match of all.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else merged.push(match);
  }
  return merged;
}
