import { findSecrets, type SecretMatch } from './detect';

/** Bounds the search for further copies, which is the only part that is not a single pass. */
const MAX_COPIED_SECRETS = 32;

export const REDACTION_MARKER = /\[REDACTED:[a-z0-9-]+\]/;

export function redactionMarker(format: string): string {
  return `[REDACTED:${format}]`;
}

/** Replaces the matches, and any copy of them elsewhere in the text that lacked the name which gave them away. */
export function redactMatches(text: string, matches: SecretMatch[]): string {
  let result = '';
  let at = 0;
  for (const { format, start, end } of matches) {
    result += text.slice(at, start) + redactionMarker(format);
    at = end;
  }
  result += text.slice(at);
  for (const { format, start, end } of matches.slice(0, MAX_COPIED_SECRETS)) {
    result = result.replaceAll(text.slice(start, end), redactionMarker(format));
  }
  return result;
}

/** The text with each credential replaced whole by a marker that names its format. */
export function redactSecrets(text: string): string {
  return redactMatches(text, findSecrets(text));
}
