export type CredentialKind = 'password' | 'token';

const wordSet = (words: string): Set<string> => new Set(words.split(' '));

const PASSWORD_WORD = /(?:password|passwd|passphrase|^pass|^pwd|^pw)$/;
const TOKEN_WORD =
  /(?:secret|token|credentials?|^auth|^authorization|^bearer|^pat|(?:api|access|secret|private|auth)key)$/;

/** `key` alone is usually a map's key. After one of these, or in an environment variable, it is a credential. */
const KEY_QUALIFIERS = wordSet(
  'api access secret private priv signing sign encryption encrypt crypto master license licence auth app ' +
    'application client consumer service account admin session hmac jwt aes role subscription shared storage ' +
    'webhook deploy write server developer integration functions preshared',
);

/** Just before `token` or `key`, these mean that it only marks a position or names something. */
const MARKER_QUALIFIERS = wordSet(
  'anon site page next prev continuation pagination cursor sync resume csrf xsrf cancel cancellation lock change ' +
    'request import export idempotency cache sort partition row primary foreign object gpg pgp host',
);

/** Anywhere in a name, these say that the value is not a live secret. */
const HARMLESS_WORDS = wordSet('public pub publishable hashed encrypted example sample fake dummy mock invalid');

/** Words that may follow the one that matters, as in `API_KEY_PROD` or `secret_key_base`. */
const TRAILING = wordSet(
  'prod prd production live staging stage stg dev development local test ci qa uat sandbox eu us readonly ro rw ' +
    'admin root primary secondary backup current previous old new v value base b base64 hex data string str',
);

/**
 * What a variable, field, header or flag of this name holds, if that is a credential.
 * With `harmlessToo`, names such as `FAKE_PASSWORD` and `pageToken` count as well.
 */
export function credentialKind(name: string, { harmlessToo = false } = {}): CredentialKind | undefined {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  while (TRAILING.has(words.at(-1) ?? '')) words.pop();
  const last = words.pop() ?? '';
  if (name === 'PWD') return undefined;
  const isMarker = (last === 'token' || last === 'key') && MARKER_QUALIFIERS.has(words.at(-1) ?? '');
  if (!harmlessToo && (isMarker || words.some((word) => HARMLESS_WORDS.has(word)))) return undefined;
  if (PASSWORD_WORD.test(last)) return 'password';
  if (TOKEN_WORD.test(last)) return 'token';
  if (last !== 'key' || words.length === 0) return undefined;
  return KEY_QUALIFIERS.has(words.at(-1) ?? '') || /^[A-Z0-9_]+$/.test(name) ? 'token' : undefined;
}
