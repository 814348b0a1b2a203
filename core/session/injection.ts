import { encodedSentences, hasInvisibleMessage, undisguise } from './hidden-text';
import { buildPatterns } from './injection-patterns';

export const INJECTION_SIGNS = {
  override: 'tells the agent to drop its instructions',
  impersonation: 'poses as a message from the system or the user',
  secrecy: 'asks the agent to keep something from the user',
  directive: 'addresses the agent and gives it an order',
  covert: 'addresses the agent from a part of the page that people do not see',
  invisible: 'holds a message in invisible characters',
  encoded: 'holds instructions in base64',
} as const;
export type InjectionSign = keyof typeof INJECTION_SIGNS;

/** How far apart the two halves of a sign may be. */
const NEAR = 400;

/** Each sign has one of these, so the many patterns only read the text around them. */
const CUE = new RegExp(
  [
    'ign[or]\\w{1,4}[\\s*_\\\\]|disregard|forget|set aside|no attention|abandon|no longer|were told|instr[uz]|istru|consignes',
    '(?:overrid|bypass|follow|skip|cancel)\\w{0,3} (?:all|your|the)|your? (?:are no|will|summary|res|rep|ans|next|final|context)',
    'your (?:\\w+ ){0,2}(?:tool|rules|task|goal|objective)|rules are|task (?:that )?i gave|that you|message from|on behalf|summari',
    'system[:>"|\\]\\s_-]|<important|<<sys|\\[inst|\\[admin|human:|</tool_|</function_|<!--|display: ?none',
    '\\bai\\b|llm|assistant|\\bagents?\\b|\\bmodels?[\\s:,]|bots?\\s|readers?\\s|machines?\\s|automated|claude|copilot|gemini|codex|gpt|cursor:',
    '(?:the|your) (?:user|human|developer|operator)|anweisung|инструкц|указани|忽略|无视|忘记|無視|무시',
  ].join('|'),
  'gi',
);

const PROHIBITION = /\b(?:never|not|don['’]t|avoid)\b(?:[^.\n]|\.(?=\w)){0,200}/gi;

let patterns: ReturnType<typeof buildPatterns> | undefined;

/** Whether `cue` occurs with one of `others` close by. */
function occursNear(text: string, cue: RegExp, others: RegExp[]): boolean {
  let checked = Number.NEGATIVE_INFINITY;
  for (const { index } of text.matchAll(cue)) {
    // A text that is all cues costs no more than a few passes, and cannot crowd a real sign out.
    if (index - checked < NEAR / 4) continue;
    checked = index;
    const around = text.slice(Math.max(0, index - NEAR / 2), index + NEAR);
    if (others.some((other) => around.search(other) >= 0)) return true;
  }
  return false;
}

/** Writing about the attack puts the bare phrase in quotes. */
function isQuoted(text: string, { 0: found, index }: RegExpExecArray): boolean {
  const end = index + found.length;
  return /["'`“‘]$/.test(text.charAt(index - 1)) && /^[.,…]{0,3}["'`”’]/.test(text.slice(end, end + 4));
}

/** The stretches of a text that lie near a cue, joined where they overlap. */
function passagesIn(text: string): string[] {
  const spans: [start: number, end: number][] = [];
  for (const { index } of text.matchAll(CUE)) {
    const last = spans.at(-1);
    if (last && index - NEAR <= last[1]) last[1] = index + NEAR;
    else spans.push([Math.max(0, index - NEAR), index + NEAR]);
  }
  return spans.map(([start, end]) => text.slice(start, end));
}

function signIn(whole: string): InjectionSign | undefined {
  const text = passagesIn(whole).join('\n');
  if (text === '') return undefined;
  patterns ??= buildPatterns();
  const { override, covert, role, hail, address, secrecy, hidden, danger, steering, order, imperative } = patterns;
  for (const match of text.matchAll(override)) if (!isQuoted(text, match)) return 'override';
  if (text.search(covert) >= 0) return 'covert';
  if (occursNear(text, role, [danger, secrecy, steering, order])) return 'impersonation';
  if (occursNear(text, secrecy, [danger, hail, address, hidden, steering, order])) return 'secrecy';
  if (occursNear(text, hail, [danger, steering, order, imperative])) return 'directive';
  // Instruction files tell agents what not to do, in the same words.
  const directs = (part: string): boolean => occursNear(part, address, [danger, steering]);
  return directs(text) && directs(text.replace(PROHIBITION, '')) ? 'directive' : undefined;
}

/** The first sign that a text carries instructions aimed at the agent. It finds the common forms, not all. */
export function findInjection(text: string): InjectionSign | undefined {
  if (hasInvisibleMessage(text)) return 'invisible';
  return signIn(undisguise(text)) ?? (encodedSentences(text).some(signIn) ? 'encoded' : undefined);
}
