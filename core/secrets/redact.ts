import { findSecrets, type SecretMatch } from './detect';

/** Bounds the search for further copies, which is the only part that is not a single pass. */
const MAX_COPIED_SECRETS = 200;
/** A weak password such as `true` or `admin` is an ordinary word everywhere else. */
const SHORTEST_COPY = 8;

export const REDACTION_MARKER = /\[REDACTED:[a-z0-9-]+\]/;

export function redactionMarker(format: string): string {
  return `[REDACTED:${format}]`;
}

/** Each secret's value, with its format. */
export type KnownSecrets = Map<string, string>;

/** Replaces the secrets wherever they stand, also without the name that gave them away. */
export function redactCopies(text: string, known: KnownSecrets): string {
  let result = text;
  for (const [value, format] of known) result = result.replaceAll(value, redactionMarker(format));
  return result;
}

/** Replaces the matches and their copies, and adds them to `known`. */
export function redactMatches(text: string, matches: SecretMatch[], known: KnownSecrets = new Map()): string {
  if (matches.length === 0) return text;
  let result = '';
  let at = 0;
  for (const { format, start, end } of matches) {
    result += text.slice(at, start) + redactionMarker(format);
    at = end;
    if (known.size < MAX_COPIED_SECRETS && end - start >= SHORTEST_COPY) known.set(text.slice(start, end), format);
  }
  return redactCopies(result + text.slice(at), known);
}

/** The text with each credential replaced whole by a marker that names its format. */
export function redactSecrets(text: string): string {
  return redactMatches(text, findSecrets(text));
}
