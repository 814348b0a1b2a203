import type { CredentialKind } from './credential-names';
import { matchAt } from './match';
import { isPlaceholder, isSymbolMix, looksGenerated } from './randomness';

const MIN_LENGTH: Record<CredentialKind, number> = { password: 10, token: 16 };
const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;

const TEMPLATE = /^[$%<{[(#@~]\W|^\$[A-Z_]+[A-Z0-9_]*$|^[<{]|\$[{(]|\{\{|#\{|%[s(]/;
/** What code has and a run of random symbols seldom does: a whole substitution, a member, a pair of operators. */
const CODE = /^(?:\$[{(]|\{\{|<%|[/^]\W)|\$\{\w+[:}]|\w\.\w+[([]|\w(?:&&|\|\||\?\?|\?\.|==|=>)|\w\[\w+\]|\w\(\w*\)/;
const NOT_A_CREDENTIAL = [
  /^(?:\.{0,2}\/|~\/|[A-Za-z]:\/)[\w.@-]+\/[a-z.]|:\/\/|^[a-z0-9._-]+(?:\/[a-z0-9._-]+){2,}$|^arn:/, // a location
  /^\$(?:2[abxy]|argon2\w*|scrypt|pbkdf2[\w-]*|apr1|[156y])\$|^(?:sha\d+|md5|h1|pbkdf2\w*)[-:$]|^ENC\b|^AQICAH/i, // a hash or ciphertext
  /^(?:pk[_.]|phc_|pub|sb_publishable_|ssh-|AAAA[BCE]|age1|0x[0-9a-f]{40}$)/i, // public by design
  /^eyJ(?:[\w-]*\.|hbGci)/, // a JWT, or part of one, which is judged by its signature
  /p[a@4][s$5]{2}w[o0]?r?d|s3cr[e3]t|s[e3]cr3t|s3cur[e3]|s[e3]cur3|str0ng/i, // what people write for a test
  /[^ -~]|\[[\w-]+-\w\]|\{\d+,?\d*\}/, // not ASCII, or a pattern
];

/** A generator that draws from every symbol, as Django's does, spells `%s` or `$(` by chance. Templates hold words. */
function isTemplate(value: string): boolean {
  if (!TEMPLATE.test(value)) return false;
  const symbols = new Set(value.match(/[!#%&*+=?@^~;|]/g)).size;
  return symbols < 2 || value.length > 100 || !looksGenerated(value, 0.55, 7);
}

/** What a Kubernetes secret or a Basic header holds, if the value is text in base64. */
function decoded(value: string): string | undefined {
  const text = value.length <= 256 && value.length % 4 === 0 && BASE64.test(value) ? atob(value) : '';
  return /^[ -~]+\n?$/.test(text) ? text.slice(text.indexOf(':') + 1).trim() : undefined;
}

/** Whether a value that sits where a credential belongs is one. */
export function isCredentialValue(value: string, kind: CredentialKind): boolean {
  const inner = decoded(value);
  if (inner !== undefined) return isCredentialValue(inner, 'password');
  const isMixedPassword = kind === 'password' && isSymbolMix(value) && !CODE.test(value);
  return (
    value.length >= MIN_LENGTH[kind] &&
    (isMixedPassword || (looksGenerated(value, 0.42, kind === 'password' ? 5 : 6) && !isTemplate(value))) &&
    !isPlaceholder(value) &&
    !NOT_A_CREDENTIAL.some((pattern) => pattern.test(value))
  );
}

/** The rest of a word, up to a quote, a host, a closing tag, an escaped line break or the next parameter. */
const REST_OF_WORD = /(?:(?![;&,?][\w.-]{1,40}=|<\/|\\[nrt])(?:\\"(?=\w)|'(?=\w)|(?!["'`@])[!-~])){0,511}[A-Za-z0-9=]/y;

/**
 * Where a credential ends, given where its shape or syntax says that it does. Generated text that is joined to it is
 * the rest of a password with a `;` in it, or the secret half of `id:secret`.
 */
export function endWithTail(text: string, end: number, limit: number): number {
  if (/[\s"`@]/.test(text.charAt(end))) return end;
  const tail = matchAt(REST_OF_WORD, text.slice(end, limit), 0) ?? '';
  return looksGenerated(tail, 0.3, 2) ? end + tail.length : end;
}
