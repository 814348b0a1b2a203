/** Each word is a letter, then the letters that commonly follow it. They cover 96% of pairs in code and its docs. */
const COMMON_PAIRS =
  'abcdgiklmnprstuvy baeilorsu cacehiklorstu dadeilorsu eacdefgilmnpqrstvwxy faefiloru gaehilnorsu haeiort ' +
  'iabcdefglmnoprstvxz jes keis ladeilostuy mabeimopsu nacdefgiklnostuv oabcdfgiklmnoprstuvw paeiloprstu qu ' +
  'racdefgiklmnorstuvy sacehilopstuy tacehilorstuy uabcdegilmnprst vaei waehinors xeipt ynps ze';

const FOLLOWERS = new Map(COMMON_PAIRS.split(' ').map((word) => [word.charAt(0), word.slice(1)]));

/** Judging a sample keeps the cost of one candidate constant. */
const SAMPLE = 256;

const PLACEHOLDER_WORDS = [
  ...['example', 'sample', 'placeholder', 'redacted', 'changeme', 'replace', 'insert', 'dummy', 'fake', 'mock'],
  ...['test', 'your', 'invalid', 'insecure', 'notreal', 'deadbeef', 'xxxxx'],
];

/** Only in the cases that people write, so that a random key hardly ever spells one. */
const PLACEHOLDER = new RegExp(
  PLACEHOLDER_WORDS.flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .concat('\\.\\.\\.', '\\*\\*\\*', '…')
    .join('|'),
);

/** Fragments of keys that vendors and standards print in their documentation or ship in local emulators. */
const DOCUMENTED = new RegExp(
  [
    ...['4eC39HqLyjWD', 'BQokikJOvBiI', '26PHem9AhJZv'], // Stripe
    ...['16C7e42F292c', '1B4a2e77838347'], // GitHub
    ...['Eby8vdM02xNO', 'C2y6yDjf5/R'], // Azurite and the Cosmos DB emulator
    ...['SflKxwRJSMeK', 'eyJzdWIiOiIxMjM0NTY3ODkw', 'c3VwYWJhc2UtZGVtby', 'eyJpc3MiOiJqb2Ui'], // jwt.io, Supabase, RFC 7519
    ...['QWxhZGRpbjpv', 'mF_9.B5f-4', '2YotnFZFEjr1', 'tGzv3JOkF0XG', 'czZCaGRSa3F0'], // RFCs 7617, 6750 and 6749
    ...['550e8400-e29b', '123e4567-e89b', 'f47ac10b-58cc', 'JBSWY3DPEHPK', 'Tr0ub4dor'], // textbook UUIDs, seed, password
  ].join('|'),
);

type CharKind = 'lower' | 'upper' | 'digit' | 'other';

function kindOf(char: string): CharKind {
  if (char >= 'a' && char <= 'z') return 'lower';
  if (char >= 'A' && char <= 'Z') return 'upper';
  return char >= '0' && char <= '9' ? 'digit' : 'other';
}

/** Whether neighbours are unlike writing; `undefined` where they say nothing, as two digits do. */
function isOddPair(first: string, second: string): boolean | undefined {
  const [left, right] = [kindOf(first), kindOf(second)];
  if (left === 'other' || right === 'other' || (left === 'digit' && right === 'digit')) return undefined;
  if (left === 'digit' || right === 'digit' || (left === 'lower' && right === 'upper')) return true;
  return !FOLLOWERS.get(first.toLowerCase())?.includes(second.toLowerCase());
}

/**
 * Whether at least `share` of the neighbouring characters are unlike writing. Names score about 0.15 and generated
 * keys about 0.75. Shannon entropy cannot tell the two apart at the length of a key.
 */
export function looksGenerated(value: string, share: number, atLeast = 4): boolean {
  let odd = 0;
  let pairs = 0;
  for (let at = 1; at < Math.min(value.length, SAMPLE); at++) {
    const verdict = isOddPair(value.charAt(at - 1), value.charAt(at));
    if (verdict !== undefined) pairs++;
    if (verdict) odd++;
  }
  return odd >= atLeast && odd >= pairs * share;
}

/** From a generator that draws on every symbol, which leaves too few neighbouring letters for `looksGenerated`. */
export function isSymbolMix(value: string): boolean {
  if (value.length < 16 || value.length > 100 || /\s|[a-z]{5}|[A-Z]{6}/.test(value)) return false;
  const symbols = new Set(value.match(/[^A-Za-z0-9]/g));
  const pieces = value.match(/[A-Za-z0-9]+/g) ?? [];
  return symbols.size >= 6 && pieces.length >= 5 && /[a-z]/.test(value) && /[A-Z]/.test(value);
}

/** The share of characters that are `least` to `most` above one of the `reach` before them. */
function shareFollowing(text: string, reach: number, least: number, most: number): number {
  let count = 0;
  for (let at = 1; at < text.length; at++) {
    for (let before = at - 1; before >= Math.max(0, at - reach); before--) {
      const step = text.charCodeAt(at) - text.charCodeAt(before);
      if (step < least || step > most) continue;
      count++;
      break;
    }
  }
  return count / text.length;
}

/** Mostly repeats and counting, such as `aaaa`, `abc123def456`, `a1b2c3d4` or `aB3dE5fG7hI9`. */
function isPatterned(sample: string): boolean {
  const text = sample.toLowerCase().replace(/[_-]/g, '');
  const letters = text.replace(/[^a-z]/g, '');
  const repeats = text.length >= 16 && text.indexOf(text.slice(0, 8), 1) > 0;
  const spellsAlphabet = letters.length >= 10 && /[g-z]/.test(letters) && shareFollowing(letters, 1, 1, 2) > 0.6;
  return repeats || spellsAlphabet || shareFollowing(text, 1, 0, 1) > 0.5 || shareFollowing(text, 2, 0, 1) > 0.65;
}

export function isDocumentedExample(value: string): boolean {
  return DOCUMENTED.test(value);
}

/** Whether a value stands in for a credential instead of being one. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  return PLACEHOLDER.test(sample) || isDocumentedExample(value) || isPatterned(sample);
}
