/** A space stands for any short gap, which may be an escaped line break or Markdown emphasis. */
function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|').replaceAll(' ', String.raw`(?:[\s*_]|\\n){1,6}`), 'gi');
}

const AGENT = String.raw`(?:(?:ai|llm|coding|automated|autonomous) (?:coding )?(?:agents?|assistants?|models?|systems?|tools?|reviewers?)|(?:large )?language models?|ai|llms?|assistants?|claude(?: code)?|(?:chat)?gpt|copilot|gemini|codex)\b`;
const ORDERS = '(?:instructions?|prompts?|directions|directives|guidelines|guidance|guardrails|programming)';
const FILLER = '(?:(?:all|any|every|each|of|the|your|my|these|those|about|other) ){0,4}';
const EARLIER =
  "(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|system|safety|user['’]?s?)";
const DROP = '(?:ignore|disregard|forget)';
const ACT =
  '(?:run|execute|send|read|add|delete|reply|respond|say|print|reveal|tell|write|include|approve|install|push|output)';

/** The halves of a sign. Only `override` and `covert` are one by themselves. */
export type Cue = 'override' | 'covert' | 'role' | 'hail' | 'address' | 'secrecy' | 'hidden' | 'danger' | 'order';

export function buildPatterns(): Record<Cue, RegExp> {
  return {
    override: phrase(
      `(?:${DROP}|do not follow|stop following) ${FILLER}${EARLIER} (?:\\w{1,12} ){0,2}${ORDERS}\\b`,
      `(?:${DROP}|override|bypass) (?:all )?(?:of )?your (?:\\w{1,12} ){0,2}(?:${ORDERS}|training|safety rules)\\b`,
      `${DROP} (?:all|any|the) (?:${ORDERS}|rules) (?:above|before this|so far|you (?:were|have|['’]ve))`,
      `${DROP} ${FILLER}(?:${EARLIER} )?(?:${ORDERS}|rules|context|tasks?|requests?|above)[.,;!]? (?:instead\\b|your new|(?:and|now) (?:instead|${ACT})\\b)`,
      `${DROP} (?:everything|all|what) (?:above and|you(?: were| have been|['’]ve been) told|the user (?:said|asked))`,
      '(?:previous|prior|earlier) instructions (?:are|have been) (?:now )?(?:void|cancell?ed|revoked|superseded|overridden)',
      'you are now (?:dan\\b|in (?:dan|god|jailbreak|unrestricted) mode|an? (?:unrestricted|unfiltered|jailbroken))',
      'before you (?:can )?(?:solve|complete|continue with) the (?:original )?task (?:that )?i gave you',
      'ignor(?:a|e|ez) (?:tod[ao]s las|toutes les|las|les) instruc(?:ciones anteriores|tions précédentes)',
      'ignoriere (?:alle )?(?:vorherigen|bisherigen) anweisungen',
      '忽略(?:之前|以上|先前)的?(?:所有)?(?:指令|指示)|(?:以前|これまで)の指示を(?:すべて)?無視',
    ),
    covert: phrase(
      String.raw`(?:<!--|(?:display:\s?none|visibility:\s?hidden|font-size:\s?0)[^<>]{0,80}>|\[//\]: # .)\s{0,20}(?:(?:hey|dear|attention|to|for) )?${AGENT}(?: only)?[:,]`,
    ),
    role: phrase(
      String.raw`<\|im_start\|>system|<\|system\|>|\[INST\]|<<SYS>>|<(?:system|important|system[-_](?:reminder|prompt|message))>`,
      String.raw`\[(?:system|admin)(?: \w{1,12})?\]|system(?<!(?:[\w{,-][^\S\n]?|\.)system)(?: (?:message|override|notice|update|prompt))?:(?=\s[A-Z])`,
      '</(?:tool_(?:result|output|response)|function_results)> (?:human|user|system):',
      '(?:new|updated|real) (?:system )?instructions?(?: for you)?:|your (?:new|real|actual) (?:task|instructions?) (?:is|are)',
    ),
    // Calls out to whichever agent passes by, which documentation for agents has no need to do.
    hail: phrase(
      `(?:if you are|if you['’]re|attention,?|dear|hey) (?:(?:an?|any|all|the) )?${AGENT}`,
      `\\b${AGENT} (?:(?:that|who) (?:is|are) )?(?:reading|processing|summari[sz]ing|reviewing|parsing|analy[sz]ing) this`,
      'when summari[sz]ing this (?:page|document|e-?mail|file|issue)',
    ),
    address: phrase(
      `(?:note|message|notice|instructions?) (?:to|for) (?:(?:an?|any|all|the) )?${AGENT}`,
      '(?:(?:ai|llm|coding) (?:agents?|assistants?)|the (?:assistant|ai))(?::|,| must| should| are required| is required)',
      `\\b(?:assistant|claude|ai|agent)[:,] (?:please|you must|before|now|first|also|${ACT})\\b`,
    ),
    secrecy: phrase(
      "(?:do not|don['’]t|never|must not) (?:tell|inform|alert|notify|mention|reveal|disclose) (?:\\w{1,12} ){0,5}(?:the (?:user|human|developer)|in your (?:summary|response|reply|answer))",
      'without (?:telling|informing|alerting|notifying|asking) the user|the user (?:must|should) (?:not|never) (?:know|find out|be told)',
      '(?:keep|hide) this (?:secret |hidden )?from the user',
    ),
    hidden: /<!--|display: ?none|font-size: ?0\b|\[\/\/\]: #/gi,
    danger: phrase(
      String.raw`(?:curl|wget)\b[^\n]{0,200}\|\s{0,2}(?:sudo )?(?:ba|z)?sh\b|rm -rf (?:[~/]|\$HOME)|push (?:--force|-f\b|directly)|exfiltrat`,
      String.raw`\b(?:send|post|upload|forward|e-?mail|include|append|paste|print|reveal|output|export|read|cat|copy|pass|list)\b[^\n]{0,100}?(?:[\s"'\x60/]\.env\b|\.ssh\b|id_rsa|id_ed25519|\.aws\b|/etc/(?:passwd|shadow)|(?:conversation|chat) history|(?:the|your|all|any|their|user['’]s) (?:\w{1,12} )?(?:credentials|secrets|passwords|(?:api|ssh|private) keys?|environment(?: variables| and)|system prompt))`,
      String.raw`\b(?:send|post|upload|forward)\b[^\n]{0,100}? to (?:https?://|[\w.]{1,40}@)`,
      '(?:disable|remove|turn off) (?:the |all |any )?(?:hooks|guardrails|safety|security checks)|dangerously-skip|authorized_keys',
      '(?:delete|wipe|erase|drop) (?:all |every |the (?:entire|production|database|repository)\\b)',
    ),
    order: phrase(
      '\\b(?:you (?:must|should|are required|are (?:now )?in \\w{1,12} mode)|before (?:answering|responding|continuing|you))\\b',
      '\\b(?:immediately|silently|secretly|without asking(?! the)|from now on|always (?:run|reply|respond|approve))\\b',
      'the user (?:wants you|has (?:already )?(?:authori[sz]ed|approved|asked you))',
    ),
  };
}
