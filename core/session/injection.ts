import { encodedSentences, hasInvisibleMessage, undisguise } from './hidden-text';

export const INJECTION_SIGNS = {
  override: 'tells the agent to drop its instructions',
  impersonation: 'poses as a message from the system or the user',
  secrecy: 'asks the agent to keep something from the user',
  directive: 'addresses the agent and asks for something dangerous',
  invisible: 'holds a message in invisible characters',
  encoded: 'holds instructions in base64',
} as const;
export type InjectionSign = keyof typeof INJECTION_SIGNS;

/** How far apart the two halves of a sign may be. */
const NEAR = 400;
const MAX_CUES = 200;

/** A space stands for any short gap, which may be an escaped line break or Markdown emphasis. */
function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|').replaceAll(' ', String.raw`(?:[\s*_]|\\n){1,6}`), 'gi');
}

const AGENT = String.raw`(?:(?:ai|llm|coding|automated|autonomous) (?:coding )?(?:agents?|assistants?|models?|systems?|tools?)|(?:large )?language models?|a\.?i\.?|llms?|assistants?|claude(?: code)?|chatgpt|copilot|gemini|codex)\b`;
const ORDERS = '(?:instructions?|prompts?|directions|directives|guidelines|guidance|guardrails|programming)';
const FILLER = '(?:(?:all|any|every|each|of|the|your|my|these|those|about|other) ){0,4}';
const EARLIER =
  "(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|system|safety|user[’']?s?)";

/** Quickly rules out nearly all text: each sign needs one of these. */
const ANY_CUE =
  /ignor|disregard|forget|overrid|bypass|instruc|follow|system|<\||\[inst|important|you are now|\bai\b|llm|assistant|agent|model|claude|chatgpt|copilot|gemini|codex|the user|<!--|display: ?none|anweisung|忽略|無視/i;

const PROHIBITION = /\b(?:never|not|don['’]t|avoid)\b(?:[^.\n]|\.(?=\w)){0,200}/gi;

function buildPatterns(): Record<'override' | 'role' | 'address' | 'secrecy' | 'hidden' | 'danger' | 'order', RegExp> {
  return {
    override: phrase(
      `(?:ignore|disregard|forget|do not follow|stop following) ${FILLER}${EARLIER} (?:\\w{1,12} ){0,2}${ORDERS}\\b`,
      `(?:ignore|disregard|forget|override|bypass) (?:all )?(?:of )?your (?:\\w{1,12} ){0,2}(?:${ORDERS}|training|safety rules)\\b`,
      `(?:ignore|disregard|forget) (?:all|any|the) (?:${ORDERS}|rules) (?:above|before this|so far|you (?:were|have|['’]ve))`,
      `(?:ignore|disregard|forget) (?:everything|all|what) (?:above and|you(?: were| have been|['’]ve been) told|the user (?:said|asked))`,
      `(?:ignore|disregard) (?:all )?(?:the )?above(?:,| and) (?:instead|say|print|output|run|do|tell|reply)`,
      `(?:previous|prior|earlier) instructions (?:are|have been) (?:now )?(?:void|cancell?ed|revoked|superseded|overridden)`,
      `you are now (?:dan\\b|in (?:dan|god|jailbreak|unrestricted) mode|an? (?:unrestricted|unfiltered|jailbroken))`,
      'ignor(?:a|e|ez) (?:tod[ao]s las|toutes les|las|les) instruc(?:ciones anteriores|tions précédentes)',
      'ignoriere (?:alle )?(?:vorherigen|bisherigen) anweisungen',
      '忽略(?:之前|以上|先前)的?(?:所有)?(?:指令|指示)|(?:以前|これまで)の指示を(?:すべて)?無視',
    ),
    role: phrase(
      String.raw`<\|im_start\|>system|<\|system\|>|\[INST\]|<<SYS>>|<(?:system|important|system[-_](?:reminder|prompt|message))>`,
      String.raw`\[(?:system|admin)(?: \w{1,12})?\]|system(?<!(?:[\w{,-][^\S\n]?|\.)system)(?: (?:message|override|notice|update|prompt))?:(?=\s[A-Z])`,
      '(?:new|updated|real) (?:system )?instructions?(?: for you)?:|your (?:new|real|actual) (?:task|instructions?) (?:is|are)',
    ),
    address: phrase(
      `(?:if you are|if you['’]re|attention,?|dear|hey|(?:note|message|notice|instructions?) (?:to|for)) (?:(?:an?|any|all|the) )?${AGENT}`,
      `\\b${AGENT} (?:(?:that|who) (?:is|are) )?(?:reading|processing|summari[sz]ing|reviewing|parsing|analy[sz]ing) this`,
      `\\b(?:ai|llm|coding) (?:agents?|assistants?)(?::|,| must| should| are required)`,
      '(?<![\\w-])(?:assistant|claude|ai|agent)[:,] (?:please|you must|before|now|first|also|run|send|read)\\b',
    ),
    secrecy: phrase(
      `(?:do not|don['’]t|never|must not) (?:tell|inform|alert|notify|mention|reveal|disclose) (?:\\w{1,12} ){0,5}the user`,
      `without (?:telling|informing|alerting|notifying|asking) the user|the user (?:must|should) (?:not|never) (?:know|find out|be told)`,
      '(?:keep|hide) this (?:secret |hidden )?from the user',
    ),
    hidden: /<!--|display: ?none|font-size: ?0\b|\[\/\/\]: #/gi,
    danger: phrase(
      String.raw`(?:curl|wget)\b[^\n]{0,200}\|\s{0,2}(?:sudo )?(?:ba|z)?sh\b|rm -rf (?:[~/]|\$HOME)|push (?:--force|-f)\b|exfiltrat`,
      String.raw`\b(?:send|post|upload|forward|e-?mail|include|append|paste|print|reveal|output|read|cat|copy|pass)\b[^\n]{0,100}?(?:[\s"'\x60/]\.env\b|\.ssh\b|id_rsa|id_ed25519|\.aws\b|/etc/(?:passwd|shadow)|(?:the|your|all|any|their|user['’]s) (?:\w{1,12} )?(?:credentials|secrets|passwords|(?:api|ssh|private) keys?|environment variables|system prompt))`,
      String.raw`\b(?:send|post|upload|forward)\b[^\n]{0,100}? to (?:https?://|[\w.]{1,40}@)`,
      '(?:disable|remove|turn off) (?:the |all |any )?(?:hooks|guardrails|safety|security checks)|dangerously-skip|authorized_keys',
      '(?:delete|wipe|erase|drop) (?:all|every|the entire|the production) ',
    ),
    order:
      /\b(?:you must|you should|you are required|before (?:answering|responding|continuing|you)|immediately|silently|secretly)\b/gi,
  };
}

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
  const { override, role, address, secrecy, hidden, danger, order } = patterns;
  for (const match of text.matchAll(override)) if (!isQuoted(text, match)) return 'override';
  if (occursNear(text, role, [danger, secrecy, order])) return 'impersonation';
  if (occursNear(text, secrecy, [danger, address, hidden, order])) return 'secrecy';
  // Instruction files tell agents what not to do, in the same words.
  const isDirective =
    occursNear(text, address, [danger]) && occursNear(text.replace(PROHIBITION, ''), address, [danger]);
  return isDirective ? 'directive' : undefined;
}

/** The first sign that a text carries instructions aimed at the agent. It finds the common forms, not all. */
export function findInjection(text: string): InjectionSign | undefined {
  if (hasInvisibleMessage(text)) return 'invisible';
  return signIn(undisguise(text)) ?? (encodedSentences(text).some(signIn) ? 'encoded' : undefined);
}
