import { type CredentialKind, credentialKind } from './credential-names';
import { matchAt, type SecretMatch } from './match';
import { isCredentialValue } from './values';

const LONGEST_NAME = 60;
const LONGEST_PASSWORD = 100;

const QUOTE = String.raw`\\?["'\x60]`;
/** A formatter may move a long string to the next line. */
const GAP = String.raw`[ \t]{0,40}(?:\r?\n[ \t]{0,40}(?=${QUOTE}))?`;
const SEPARATORS = [
  String.raw`:[ \t][|>][-+]?\r?\n[ \t]{1,40}`, // a YAML block
  String.raw`",\s{0,40}"value":[ \t]?`, // a name and its value in JSON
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
    String.raw`(?:[bru]?(${QUOTE}))?(?:(?:bearer|basic|token|bot)[ \t])?(?=[^\s"'\x60]{10}|(?<=["'])[^\s"][^\n"]{15})`,
  'gi',
);

const QUOTED_WORD = /[^\s"'`\\]+/y;
/** It ends before the next parameter of a URL. */
const BARE_WORD = /[^\s"'`\\,;<>()[\]{}|&]*(?:&(?!amp|&|[\w.-]{1,40}=|\s|$)[^\s"'`\\,;<>()[\]{}|&]*){0,8}/y;
/** A whole string, by its quote, with the spaces, escapes and other quotes in it. */
const STRINGS: Record<string, RegExp> = {
  '"': /(?:[^"\\\n]|\\[^\n]){1,256}(?=")/y,
  "'": /(?:[^'\\\n]|\\[^\n]){1,256}(?=')/y,
};
/** In an environment or YAML file a value runs to the end of its line, whatever symbols it holds. */
const REST_OF_LINE = /[^\s"'`]{10,100}?(?=(?:[,;]|(?<!\.)\.)?(?:[ \t]{0,40}(?:[\r\n]|$)|[ \t]{1,40}#))/y;
/** A call or an index, further parameters, an escaped line break or a closing tag. */
const MORE_THAN_A_VALUE = /^[\w.$]+[([].*[)\]]$|[;&,][A-Za-z_]{3,}=|\\n|<\/\w+>/;
/** With the word before a dot, as in `api.key`. */
const NAME_END = /(?:\w{1,20}\.(?=key$))?[\w-]*$/;

/** A member chain or a constant's name, which unquoted is code. */
const EXPRESSION = /^[!&*]*[A-Za-z_$][\w$]{0,24}(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)+!?$|^[A-Z0-9]+(?:_[A-Z0-9]+)+$/;

interface Assignment {
  name: string;
  separator: string;
  kind: CredentialKind;
  start: number;
}

function quotedSecret(text: string, { kind, start }: Assignment, quote: string): string | undefined {
  const word = matchAt(QUOTED_WORD, text, start) ?? '';
  const pattern = STRINGS[quote];
  const whole = (pattern && matchAt(pattern, text, start)) ?? word;
  if (isCredentialValue(word, kind)) return whole;
  // A generated value has few spaces, and its escapes say nothing about it.
  const plain = whole.replace(/\\(?:u[0-9a-f]{4}|.)/gi, '+');
  const fewSpaces = plain.split(' ').length <= 1 + plain.length / 16;
  const mayBeOne = whole !== word && plain.length <= LONGEST_PASSWORD && /\d/.test(plain) && fewSpaces;
  return mayBeOne && isCredentialValue(plain, kind) ? whole : undefined;
}

function bareSecret(text: string, { name, separator, kind, start }: Assignment): string | undefined {
  const line = /^(?:=|: )$/.test(separator) ? matchAt(REST_OF_LINE, text, start) : undefined;
  if (line && !MORE_THAN_A_VALUE.test(line) && !EXPRESSION.test(line) && isCredentialValue(line, kind)) return line;

  const value = (matchAt(BARE_WORD, text, start) ?? '').replace(/(?<!\.)\.$/, '');
  const isCode = /[([]/.test(text.charAt(start + value.length)) || EXPRESSION.test(value);
  // In a sentence, hex after a word such as "auth" is more often a commit than a key.
  const inProse = /^\s+$/.test(separator) && /^[A-Za-z]+$/.test(name) && !/^bearer$/i.test(name);
  if (inProse && kind === 'token' && !(/[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value)))
    return undefined;
  return !isCode && isCredentialValue(value, kind) ? value : undefined;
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

    const assignment = { name, separator, kind, start };
    const secret = quote ? quotedSecret(text, assignment, quote) : bareSecret(text, assignment);
    if (secret) found.push({ format: kind === 'token' ? 'generic-secret' : kind, start, end: start + secret.length });
    // A long word is not read again for the names inside it.
    const { length } = matchAt(quote ? QUOTED_WORD : BARE_WORD, text, start) ?? '';
    ASSIGNMENT.lastIndex = length > LONGEST_NAME ? start + length : start;
  }
  return found;
}
