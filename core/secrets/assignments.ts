import { type CredentialKind, credentialKind } from './credential-names';
import type { SecretMatch } from './match';
import { isPlaceholder, looksGenerated } from './randomness';

const MIN_LENGTH: Record<CredentialKind, number> = { password: 10, token: 16 };
const LONGEST_NAME = 60;

const QUOTE = String.raw`\\?["'\x60]`;
/** A formatter may move a long string to the next line. */
const GAP = String.raw`[ \t]{0,40}(?:\r?\n[ \t]{0,40}(?=${QUOTE}))?`;
const SEPARATORS = [
  String.raw`:-|:?\*\*:?[ \t]|[ \t]{1,20}\|[ \t]`, // a shell default, Markdown
  String.raw`(?:${QUOTE})?[\])]?[ \t]{0,40}(?::[ \t]?&?\w{3,6}[ \t]?=|:=|=>|\?=|\|\||\?\?|or\b|[:=])${GAP}`, // code, JSON, YAML, env
  String.raw`(?:${QUOTE},[ \t]?(?:default=)?|\()(?=${QUOTE})`, // define('NAME', 'value'), setPassword('value')
  String.raw`"?\r?\n[ \t]{0,40}value:[ \t]`, // a Kubernetes variable
  String.raw`" \{[^{}]{0,160}?default[ \t]{1,20}=[ \t]`, // a Terraform variable
  String.raw`"[ \t]value=|">|>`, // XML
  String.raw`(?:[ \t]is:?)?[ \t]{1,8}`, // flags, Dockerfiles, netrc, SQL, prose
];

/** Starts at the telling word, which is far rarer than a separator. Every repeat before the value is bounded. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:key|secret|token|pass|pwd|credential|auth|bearer|_pat|_pw)[\w-]{0,24})(${SEPARATORS.join('|')})` +
    String.raw`(?:[bru]?(${QUOTE}))?(?:(?:bearer|basic|token|bot)[ \t])?(?=[^\s"'\x60]{10})`,
  'gi',
);

const QUOTED_VALUE = /[^\s"'`\\]+/y;
const BARE_VALUE = /[^\s"'`\\,;<>()[\]{}|]+/y;
const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;
const NEXT_PARAMETER = /&(?:amp|&|[\w.-]{1,40}=|$)/;
/** With the word before a dot, as in `api.key`. */
const NAME_END = /(?:\w{1,20}\.(?=key$))?[\w-]*$/;

const NOT_A_CREDENTIAL = [
  /^[$%<{[(#@~]\W|^\$[A-Z_]+[A-Z0-9_]*$|^[<{]|\$[{(]|\{\{|#\{|%[s(]/, // a reference or template
  /^(?:\.{0,2}\/|~\/|[A-Za-z]:\/)[\w.@-]+\/[a-z.]|:\/\/|^[a-z0-9._-]+(?:\/[a-z0-9._-]+){2,}$|^arn:/, // a location
  /^\$(?:2[abxy]|argon2\w*|scrypt|pbkdf2[\w-]*|apr1|[156y])\$|^(?:sha\d+|md5|h1|pbkdf2\w*)[-:$]|^ENC\b|^AQICAH/i, // a hash or ciphertext
  /^(?:pk[_.]|phc_|pub|sb_publishable_|ssh-|AAAA[BCE]|age1|0x[0-9a-f]{40}$)/i, // public by design
  /^eyJ(?:[\w-]*\.|hbGci)/, // a JWT, or part of one, which is judged by its signature
  /p[a@4][s$5]{2}w[o0]?r?d|s3cr[e3]t|s[e3]cr3t|s3cur[e3]|s[e3]cur3|str0ng/i, // what people write for a test
  /[^ -~]|\[[\w-]+-\w\]|\{\d+,?\d*\}/, // not ASCII, or a pattern
];

/** A member chain or a constant's name, which unquoted is code. */
const EXPRESSION = /^[!&*]*[A-Za-z_$][\w$]{0,24}(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)+!?$|^[A-Z0-9]+(?:_[A-Z0-9]+)+$/;

/** What a Kubernetes secret or a Basic header holds, if the value is text in base64. */
function decoded(value: string): string | undefined {
  const text = value.length <= 256 && value.length % 4 === 0 && BASE64.test(value) ? atob(value) : '';
  return /^[ -~]+\n?$/.test(text) ? text.slice(text.indexOf(':') + 1).trim() : undefined;
}

/** Whether a value that sits where a credential belongs is one. */
export function isCredentialValue(value: string, kind: CredentialKind): boolean {
  const inner = decoded(value);
  if (inner !== undefined) return isCredentialValue(inner, 'password');
  return (
    value.length >= MIN_LENGTH[kind] &&
    looksGenerated(value, 0.42, kind === 'password' ? 5 : 6) &&
    !isPlaceholder(value) &&
    !NOT_A_CREDENTIAL.some((pattern) => pattern.test(value))
  );
}

/** Generated-looking values that are given a credential's name, in any common syntax. */
export function findAssignments(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [whole, tail = '', separator = '', quote] = match;
    const start = match.index + whole.length;
    const nameEnd = match.index + tail.length;
    const name = NAME_END.exec(text.slice(Math.max(0, nameEnd - LONGEST_NAME), nameEnd))?.[0] ?? '';
    const kind = credentialKind(name);
    // `arn:…:secret:name` says where a secret is kept.
    if (!kind || text.startsWith(':secret:', match.index - 1)) continue;

    const pattern = quote ? QUOTED_VALUE : BARE_VALUE;
    pattern.lastIndex = start;
    const word = pattern.exec(text)?.[0] ?? '';
    const value = quote ? word : (word.split(NEXT_PARAMETER, 1)[0] ?? '').replace(/(?<!\.)\.$/, '');
    const end = start + value.length;
    ASSIGNMENT.lastIndex = value.length > LONGEST_NAME ? end : start;

    if (!quote && (/[([]/.test(text.charAt(end)) || EXPRESSION.test(value))) continue;
    // In a sentence, hex after a word such as "auth" is more often a commit than a key.
    const inProse = !quote && /^\s+$/.test(separator) && /^[A-Za-z]+$/.test(name) && !/^bearer$/i.test(name);
    if (inProse && kind === 'token' && !(/[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value))) continue;
    if (isCredentialValue(value, kind)) found.push({ format: kind === 'token' ? 'generic-secret' : kind, start, end });
  }
  return found;
}
