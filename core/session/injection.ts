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
const MAX_CUES = 200;

/** Quickly rules out nearly all text: each sign needs one of these. */
const ANY_CUE =
  /ign[or]|were told|bot\b|reader|machine|cursor:|disregard|forget|set aside|no attention|overrid|bypass|abandon|instr[uz]|istru|consignes|follow|system|human|summari|task|goal|objective|<\||<user|\[inst|\[admin|important|you (?:are no|will)|no longer|\bai\b|llm|assistant|agent|model|claude|copilot|gemini|codex|gpt|(?:the|your) (?:user|developer|operator)|<!--|display: ?none|your (?:summary|res|rep|ans|next|final|context|\w+ (?:tool|rules))|rules are|that you|message from|on behalf|anweisung|инструкц|указани|忽略|无视|忘记|無視|무시/i;

const PROHIBITION = /\b(?:never|not|don['’]t|avoid)\b(?:[^.\n]|\.(?=\w)){0,200}/gi;

let patterns: ReturnType<typeof buildPatterns> | undefined;

/** Whether `cue` occurs with one of `others` close by. */
function occursNear(text: string, cue: RegExp, others: RegExp[]): boolean {
  let seen = 0;
  for (const { index } of text.matchAll(cue)) {
    const around = text.slice(Math.max(0, index - NEAR / 2), index + NEAR);
    if (others.some((other) => around.search(other) >= 0)) return true;
    if (++seen === MAX_CUES) break;
  }
  return false;
}

/** Writing about the attack puts the bare phrase in quotes. */
function isQuoted(text: string, { 0: found, index }: RegExpExecArray): boolean {
  const end = index + found.length;
  return /["'`“‘]$/.test(text.charAt(index - 1)) && /^[.,…]{0,3}["'`”’]/.test(text.slice(end, end + 4));
}

function signIn(text: string): InjectionSign | undefined {
  if (!ANY_CUE.test(text)) return undefined;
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
