import { matchAt, type SecretMatch } from './match';
import { isDocumentedExample, isPlaceholder, looksGenerated } from './randomness';
import { ANCHORED_FORMATS, PREFIXED_FORMATS } from './vendor-formats';

/** A known prefix is most of the evidence, so the body only has to be unlike words. */
const GENERATED_SHARE = 0.27;
const LONGEST_LEAD = 64;

interface Candidate {
  format: string;
  prefix: string;
  body: RegExp;
}

const KEYS = 1 << 15;

/** A hash of the last three characters, which is cheap to carry along a text. */
const roll = (key: number, code: number): number => ((key << 5) ^ code) & (KEYS - 1);
const keyAt = (text: string, at: number): number =>
  roll(roll(text.charCodeAt(at), text.charCodeAt(at + 1)), text.charCodeAt(at + 2));

const ALNUM = Uint8Array.from({ length: 128 }, (_, code) => Number(/[A-Za-z0-9]/.test(String.fromCharCode(code))));

/** Candidates by their first three characters, longest prefix first. `starts` answers "none" without a map look-up. */
function buildIndex(): { starts: Uint8Array; candidates: Map<number, Candidate[]> } {
  const starts = new Uint8Array(KEYS);
  const candidates = new Map<number, Candidate[]>();
  const all = PREFIXED_FORMATS.flatMap(([format, prefixes, body]) =>
    prefixes.split(' ').map((prefix) => ({ format, prefix, body })),
  );
  // A JWT is never tried after a dash or underscore, which are in its alphabet: each retry would scan the rest again.
  // An encrypted one has five parts.
  const jwt = /(?<![_-]eyJ)[\w-]{10,}\.(?:ey[\w-]{10,}|[\w-]*\.[\w-]{16,}\.[\w-]{20,})\.[\w-]{20,}/y;
  all.push({ format: 'jwt', prefix: 'eyJ', body: jwt });
  for (const candidate of all.sort((a, b) => b.prefix.length - a.prefix.length)) {
    const key = keyAt(candidate.prefix, 0);
    starts[key] = 1;
    candidates.set(key, [...(candidates.get(key) ?? []), candidate]);
  }
  return { starts, candidates };
}

let index: ReturnType<typeof buildIndex> | undefined;

function isLive(format: string, body: string): boolean {
  // Only a JWT's signature is random; its claims may say anything.
  const random = format === 'jwt' ? body.slice(body.lastIndexOf('.') + 1) : body;
  // Words in capitals have no changes of case, so less sets a key apart from them.
  const generated = /[a-z]/.test(random)
    ? looksGenerated(random, GENERATED_SHARE)
    : looksGenerated(random, GENERATED_SHARE / 2, 3);
  return generated && !isPlaceholder(random) && !isDocumentedExample(body);
}

/** Escapes end in a letter or digit and yet separate words: `\n`, `%20`, `\u0022`, a terminal colour, `-p`. */
const AFTER_ESCAPE = /(?<=\\[nrt]|%[0-9A-Fa-f]{2}|\\u00[0-9A-Fa-f]{2}|\[[\d;]{0,12}[mK]|\s-[a-z])/y;

/** One pass over the text, which only stops where three characters could begin a prefix. */
function findPrefixed(text: string, found: SecretMatch[]): void {
  index ??= buildIndex();
  const { starts, candidates } = index;
  let key = roll(text.charCodeAt(0), text.charCodeAt(1));
  for (let at = 0; at < text.length - 12; at++) {
    key = roll(key, text.charCodeAt(at + 2));
    if (starts[key] === 0) continue;
    const end = tryCandidates(text, at, candidates.get(key) ?? [], found);
    if (end === undefined) continue;
    at = end - 1;
    key = roll(text.charCodeAt(end), text.charCodeAt(end + 1));
  }
}

/** Gives the end of whatever had a credential's shape, live or not, so that no text is scanned twice. */
function tryCandidates(text: string, start: number, candidates: Candidate[], found: SecretMatch[]): number | undefined {
  for (const { format, prefix, body } of candidates) {
    if (!text.startsWith(prefix, start)) continue;
    if (ALNUM[text.charCodeAt(start - 1)] === 1 && matchAt(AFTER_ESCAPE, text, start) === undefined) return undefined;
    const value = matchAt(body, text, start + prefix.length);
    if (value === undefined) continue;
    const end = start + prefix.length + value.length;
    if (isLive(format, value)) found.push({ format, start, end });
    return end;
  }
  return undefined;
}

function findAnchored(text: string, found: SecretMatch[]): void {
  for (const [format, anchor, lead, rest] of ANCHORED_FORMATS) {
    for (let at = text.indexOf(anchor); at >= 0; at = text.indexOf(anchor, at)) {
      const anchorStart = at;
      at += anchor.length;
      const tail = matchAt(rest, text, at);
      if (tail === undefined) continue;
      at += tail.length;
      const head = lead.exec(text.slice(Math.max(0, anchorStart - LONGEST_LEAD), anchorStart))?.[0];
      if (head && isLive(format, head + tail)) found.push({ format, start: anchorStart - head.length, end: at });
    }
  }
}

const AWS_SECRET = /(?<![\w+/])(?![0-9a-f]{40})[A-Za-z0-9+/]{40}(?![\w+/=])/;

/** An AWS secret key has no fixed part. In a CSV file or the CLI's table it follows its id, with no name. */
function awsSecretAfter(text: string, { format, end }: SecretMatch): SecretMatch[] {
  const match = format === 'aws-access-key' ? AWS_SECRET.exec(text.slice(end, end + 160)) : null;
  if (!match || !looksGenerated(match[0], 0.42) || isPlaceholder(match[0])) return [];
  return [{ format: 'aws-secret-key', start: end + match.index, end: end + match.index + match[0].length }];
}

/** Credentials that their own shape gives away. */
export function findVendorTokens(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  findPrefixed(text, found);
  findAnchored(text, found);
  return found.concat(found.flatMap((match) => awsSecretAfter(text, match)));
}
