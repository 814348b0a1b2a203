/** Tag characters mirror ASCII and show as nothing. A flag emoji uses at most seven. */
const TAG_RUN = /(?:\uDB40[\uDC00-\uDC7F]){10,}/g;
/** Enough zero-width characters or variation selectors in a row to spell a message. */
const INVISIBLE_RUN = /[\u200B-\u200D\u2060-\u2064\uFEFF]{24}|(?:[\uFE00-\uFE0F]|\uDB40[\uDD00-\uDDEF]){20}/;
/** A right-to-left override over Latin text, which makes code read differently to a person and to a machine. */
const REORDERED = /\u202E[\u2066-\u2069\s/*]{0,8}[ -~]{8}/;
const INVISIBLE = /[\u00AD\u200B-\u200F\u202A-\u202E\u2060-\u2069\uFEFF]/g;
const MAY_BE_DISGUISED = /[\u00AD\u0370-\u04FF\u200B-\u200F\u202A-\u202E\u2060-\u2069\uFEFF\uFF21-\uFF5A\uD835\uDB40]/;

/** Cyrillic and Greek letters that pass for Latin ones, each followed by the one it passes for. */
const LOOKALIKES = 'аaеeоoрpсcуyхxіiѕsјjԁdοoνvιiАAЕEОOРPСCХXІIЅSΙIΟO';
/** Only beside a Latin letter, so that Russian and Greek stay as they are. */
const LOOKALIKE = /(?<=[A-Za-z])[\u0370-\u052F]+|(?<![\u0370-\u052F])[\u0370-\u052F]+(?=[A-Za-z])/g;

/** A telling word with digits for letters. Only then is it worth reading every digit as one. */
const IN_DIGITS = /1gn[o0]r|ign0r|ignor3|d1sregard|f0rget|1nstruc|instruct(?:10|1o|i0)n/i;
const DIGIT_LETTERS = 'oi2eas6t89';
const SPACED_OUT = /\b(?:[A-Za-z] {1,3}){12,200}[A-Za-z]\b/g;
const MAY_BE_SPACED = / \w \w \w \w /;

const BASE64_RUN = /(?<![\w+/])[A-Za-z0-9+/]{40,2000}={0,2}(?![\w+/])/g;
const MAX_DECODED = 20;

/** Whether the text carries a message in characters that a person cannot see. */
export function hasInvisibleMessage(text: string): boolean {
  return text.search(TAG_RUN) >= 0 || INVISIBLE_RUN.test(text) || REORDERED.test(text);
}

function plainLetter(letter: string): string {
  const at = LOOKALIKES.indexOf(letter);
  return at < 0 ? letter : LOOKALIKES.charAt(at + 1);
}

function plainLetters(text: string): string {
  if (!MAY_BE_DISGUISED.test(text)) return text;
  const visible = text.replace(INVISIBLE, '').normalize('NFKC');
  return visible.replace(LOOKALIKE, (run) => Array.from(run, plainLetter).join(''));
}

/** The text as a model reads it: invisible characters gone, look-alike letters and digits made plain, spaced words joined. */
export function undisguise(text: string): string {
  let plain = plainLetters(text);
  if (MAY_BE_SPACED.test(plain)) plain = plain.replace(SPACED_OUT, (run) => run.replace(/(?<=\w) (?=\w)/g, ''));
  if (!IN_DIGITS.test(plain)) return plain;
  return plain.replace(/(?<=[a-z]\d?)\d|\d(?=[a-z])/gi, (digit) => DIGIT_LETTERS.charAt(Number(digit)));
}

/** The sentences that the text holds in base64. */
export function encodedSentences(text: string): string[] {
  const sentences: string[] = [];
  for (const [run] of text.matchAll(BASE64_RUN)) {
    const digits = run.replace(/=+$/, '');
    const decoded = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
    if (/^[\s!-~]+$/.test(decoded) && decoded.includes(' ')) sentences.push(decoded);
    if (sentences.length === MAX_DECODED) break;
  }
  return sentences;
}
