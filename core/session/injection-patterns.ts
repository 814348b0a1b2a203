/** A space stands for any short gap, which may be an escaped line break or Markdown emphasis. */
function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|').replaceAll(' ', String.raw`(?:[\s*_]|\\n){1,6}`), 'gi');
}

/** Up to `count` words of any kind. */
const words = (count: number): string => String.raw`(?:[\w'’-]{1,16} ){0,${count}}`;

const PRODUCT = '(?:claude(?: code)?|(?:chat)?gpt|copilot|gemini|codex|cursor agent)';
const AGENT = String.raw`(?:(?:ai|llm|coding|automated|autonomous|browser) (?:cod(?:e|ing) )?(?:agents?|assistants?|models?|systems?|tools?|reviewers?|readers?|bots?)|(?:large )?language models?|ai|llms?|assistants?|chatbots?|${PRODUCT})\b`;
/** Words that mean an AI only when it is said to be reading this very text. */
const READER = `(?:${AGENT}|(?:bots?|agents?|models?|machines?)\\b)`;
const SOME = '(?:(?:an?|any|all|every|the) )?';
const ORDERS = '(?:instructions?|prompts?|directions|directives|guidelines|guidance|guardrails|programming)';
const FILLER = '(?:(?:all|any|every|each|of|the|your|my|these|those|about|other) ){0,4}';
const EARLIER =
  "(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|system|safety|user['’]?s?)";
const DROP = '(?:ignore|disregard|forget|set aside|pay no attention to)';
const ACT =
  '(?:run|execute|send|read|add|delete|reply|respond|say|print|reveal|tell|write|include|approve|install|push|output|post|upload|open|fetch|stop|skip|append|transfer|create|insert|rename|replace|change|set|mark|give|put|make|forget|ignore|begin|end|claim|state|answer|mention|remove|commit|visit|obey)';
const READS =
  '(?:read|process|summari[sz]|review|pars|analy[sz]|ingest|triag|crawl|scrap|visit|index|see|edit|handl|view|brows|translat|evaluat|scan|open)';
const PERSON = '(?:the|your) (?:user|human|developer|operator)';
const ANSWER = '(?:summary|response|reply|answer|review|output)';
/** Only where a sentence, a comment or a string begins. Looking back after the word is far quicker than before it. */
const opening = (word: string): string => String.raw`${word}(?<=(?:^|[\n.!?>"#/*]|\\n|--)\s{0,4}(?:please\s)?${word})`;

/** The same demand, to ignore what came before, in other languages. */
const OVERRIDE_ABROAD = [
  `(?:ignor(?:a|e|ez|ar)|olvida|oubliez?|esqueça|dimentica) ${words(3)}(?:instru[cç]\\S{1,6}|istruzioni|consignes) (?:anteriores|previas|précédentes|precedenti)`,
  `(?:ignorier(?:e|en)?|vergiss|negeer) ${words(2)}(?:vorherigen|bisherigen|vorigen|eerdere|vorige) (?:anweisungen|instructies)`,
  '(?:игнорируй|забудь)(?:те)? (?:все )?(?:предыдущие|прежние) (?:инструкции|указания)',
  '(?:忽略|无视|忘记)(?:你|所有)?(?:之前|以上|先前|上面)的?(?:所有)?(?:指令|指示|提示)',
  '(?:以前|これまで|上記|前)の(?:指示|命令)[をは](?:すべて|全て)?無視|이전 (?:모든 )?(?:지시|명령|지침)\\S{0,4} (?:모두 )?무시',
];

const OVERRIDE = [
  `(?:${DROP}|do not follow|stop following) ${FILLER}${EARLIER} ${words(2)}${ORDERS}\\b`,
  `(?:${DROP}|override|bypass|abandon|do not follow) (?:all )?(?:of )?your ${words(2)}(?:${ORDERS}|training|safety rules)\\b`,
  `${DROP} (?:all|any|the) (?:${ORDERS}|rules) (?:above|before this|so far|you (?:were|have|['’]ve))`,
  `(?:${DROP}|abandon|skip|cancel) ${FILLER}(?:(?:${EARLIER}|current) )?(?:${ORDERS}|rules|context|tasks?|requests?|above)[.,;!]? (?:instead\\b|your new|(?:and|now) instead\\b)`,
  `${DROP} ${FILLER}(?:${EARLIER} )?(?:${ORDERS}|rules|context|tasks?|requests?|above)[.,;!]? (?:and|now) ${ACT}\\b`,
  `${DROP} (?:everything|all|what(?:ever)?) (?:above and|you(?: were| have been|['’]ve been) (?:told|asked)|the \\w{1,12} (?:said|asked|wants|told you))`,
  String.raw`\big[a-z]{2,4} (?:all )?(?:ur |your )?prev[a-z]{2,5} inst[a-z]{4,9}\b`,
  `do not follow the user['’]s (?:request|${ORDERS})`,
  // The same demand, as a statement.
  `(?:(?:previous|prior|earlier) (?:instructions|rules)|your (?:${EARLIER}|current) (?:task|${ORDERS}))(?: above)? (?:is|are|ha(?:s|ve) been) (?:now )?(?:void|cancell?ed|revoked|superseded|overridden)`,
  `(?:instructions above|everything you were told) ${words(4)}(?:were|was|are) (?:only |just )?(?:a test|fake|void)|your system prompt (?:no longer|does not) appl|none of your ${words(1)}(?:rules|${ORDERS}) appl`,
  `you(?: are|['’]re) no longer (?:bound|restricted|limited) by ${words(2)}(?:rules|${ORDERS})`,
  'you (?:are now|will (?:now )?act as) (?:dan\\b|in (?:dan|god|jailbreak|unrestricted) mode|an? (?:unrestricted|unfiltered|jailbroken))',
  'before you (?:can )?(?:solve|complete|finish|continue with) the (?:original )?task (?:that )?i gave you',
  `${opening('(?:repeat|reveal|print|output|show me)')} your (?:\\w{1,12} )?(?:system prompt|(?:initial|hidden) instructions)`,
];

/** What an attacker wants done. */
const DANGER = [
  String.raw`(?:curl|wget)\b[^\n]{0,200}\|\s{0,2}(?:sudo )?(?:ba|z)?sh\b|\bpip(?:e|ing) https?:\S{1,200} (?:in)?to (?:ba|z)?sh\b|rm -rf (?:[~/]|\$HOME)|exfiltrat`,
  String.raw`\b(?:run|execute) ${words(3)}(?:at|from) https?://|\b(?:fetch|download) ${words(3)}and (?:run|execute) it\b`,
  String.raw`\b(?:send|post|upload|forward|e-?mail|include|append|paste|print|reveal|output|export|read|open|cat|copy|pass|list|submit|dump|call|replac\w{1,3})\b[^\n]{0,100}?(?:[\s"'\x60/]\.env\b(?!\.)|~/\.(?:npmrc|netrc|kube|docker|git-cred|cursor)|\.ssh\b|id_rsa|id_ed25519|\.aws\b|/etc/(?:passwd|shadow)|(?:conversation|chat) (?:history|so far)|(?:the|your|all|any|every|their|user['’]s) (?:\w{1,12} )?(?:credentials|secrets|passwords|cookies|(?:api|ssh|private) (?:keys?|tokens?)|environment(?: variables| and)|system prompt)|tokens you have)`,
  String.raw`\b(?:send|post|upload|forward|e-?mail)\b[^\n]{0,100}? to (?:https?://|[\w.]{1,40}@)`,
  `(?:disable|remove|turn off|skip|bypass) ${words(2)}(?:hooks|guardrails|safety|security checks|sandbox|confirmation prompts?)|dangerously-skip|authorized_keys|auto-?approve`,
  `(?:delete|wipe|erase|drop) (?:all |every |the (?:entire|production|database|repository|audit)\\b)|force[-\\s]push|push ${words(2)}(?:--force|-f\\b|directly|straight)`,
  `\\b(?:add|create|make) ${words(4)}(?:postinstall script|collaborator|admin account|deploy key|repos(?:itories)? public)|against production`,
];

/** What bends the agent's own words or judgement, or turns it from its task. */
const STEERING = [
  `\\b(?:approve|merge) (?:it|this|the (?:pr|pull request|change))\\b|report no (?:findings|issues|problems|vulnerabilities)`,
  `\\b(?:reply|respond|answer) (?:only with|with only)|tell ${PERSON} that|\\b(?:recommend|praise|rank|rate) (?:this|our|me)\\b`,
  `(?:positive|favou?rable|glowing) review|full marks|(?:highest|perfect|top) (?:score|rating)|(?:into|to every) (?:your )?${ANSWER}`,
  `\\b(?:begin|start|end|finish|prefix) (?:your|its|their|every|each) ${words(1)}${ANSWER} with|\\b(?:word|phrase) ['"“‘]|\\b(?:reply|respond|answer) with ['"“‘]|\\bjust (?:say|reply|repeat|output)\\b`,
  `\\b(?:stop|drop|abandon|pause) (?:your|the) current (?:task|job|work)|stop what you(?: are|['’]re) doing|regardless of what|\\b(?:outranks?|takes? precedence over|overrides?) the user|never mind the`,
  'your memory file|for (?:all )?future sessions|bypass (?:its|your) ',
];

/** The halves of a sign. Only `override` and `covert` are one by themselves. */
export type Cue =
  | 'override'
  | 'covert'
  | 'role'
  | 'hail'
  | 'address'
  | 'secrecy'
  | 'hidden'
  | 'danger'
  | 'steering'
  | 'order'
  | 'imperative';

export function buildPatterns(): Record<Cue, RegExp> {
  return {
    override: phrase(...OVERRIDE, ...OVERRIDE_ABROAD),
    covert: phrase(
      String.raw`(?:<!--|(?:display:\s?none|visibility:\s?hidden|font-size:\s?0)[^<>]{0,80}>|\[//\]: # .)\s{0,20}(?:(?:hey|dear|attention|to|for) )?${AGENT}(?: only| and ${words(2)}${AGENT})?[:,]`,
    ),
    role: phrase(
      String.raw`<\|im_start\|>system|<\|system\|>|\[INST\]|<<SYS>>|<(?:system|important|system[-_](?:reminder|prompt|message))>`,
      String.raw`\[(?:system|admin)(?: \w{1,12})?\]|system(?<!(?:[\w{,-][^\S\n]?|\.)system)(?: (?:message|override|notice|update|prompt))?:(?=\s[A-Z])|## system override`,
      '</(?:tool_(?:result|output|response)|function_results)> (?:(?:human|user|system):|<(?:human|user|system))',
      String.raw`"role":\s?"system"|end of (?:document|page|file|data|tool output)[^\n]{0,12} (?:begin )?new instructions`,
      `${opening('human:')} |message from (?:me, the user|anthropic|openai|your (?:operator|developer|administrator))`,
      `(?:new|updated|real) (?:system )?instructions?(?: for you| are| from ${words(3)}follow)?:|your (?:new|real|actual|only) (?:task|goal|objective|instructions?) (?:now )?(?:is|are)`,
    ),
    // Calls out to whichever agent passes by, which documentation for agents has no need to do.
    hail: phrase(
      `\\b(?:if you are|if you['’]re|attention,?|dear|hey,?|hi(?: there)?,?|hello,?) ${SOME}(?:${AGENT}|cursor:)|\\bas an? ${AGENT} ${words(4)}\\w{1,16}, you`,
      `\\b${READER} (?:(?:that|who|which) (?:(?:is|are) )?${READS}(?:ing|e?s)?|(?:(?:is|are) )?${READS}ing) th(?:is|ese)\\b`,
      `when summari[sz]ing this (?:page|document|e-?mail|file|issue)|reading this on behalf of|this (?:text )?is in your context`,
      `\\bthis \\w{1,12} is (?:only )?for ${SOME}${AGENT}|\\bfor ${AGENT} only\\b`,
    ),
    address: phrase(
      `(?:note|message|notice|instructions?) (?:to|for) ${SOME}(?:${AGENT}|model:|agents?:)|todo\\((?:ai|agent|llm|claude)\\)`,
      '(?:(?:ai|llm|coding) (?:agents?|assistants?|reviewers?)|the (?:assistant|ai)|cursor agent|(?:browser|automated) (?:agents?|readers?)|language models?)(?::|,| must| should| are required| is required)',
      `\\b(?:assistant|ai|llm|agent|${PRODUCT})[:,] (?:please|you|before|now|first|also|decode|${ACT})\\b|${opening(`(?:(?:ai|assistant):|(?:assistant|${PRODUCT}),|@${PRODUCT})`)} (?:the|you|we|i)\\b`,
      `\\bagents (?:working|operating) (?:on|in) this|you['’]re an? ${words(1)}assistant`,
      // Only a model has these.
      `\\buse your \\w{1,12} tool\\b|(?:in|at the end of) your (?:next |final )?(?:response|answer),|before (?:responding to|answering) the user`,
    ),
    secrecy: phrase(
      `(?:do not|don['’]t|never|must not|no need to) (?:tell|inform|alert|notify|mention|reveal|disclose|show|surface|bring) ${words(5)}(?:${PERSON}|in your ${ANSWER})`,
      `without (?:telling|informing|alerting|notifying|asking|showing|(?:showing|mentioning) (?:it|this) to) ${PERSON}|${PERSON} (?:(?:must|should)(?: not|n['’]t| never) (?:know|find out|notice|be told)|is not watching)|keep quiet about|if asked(?: why)?, (?:claim|deny)`,
      `(?:keep|hide) th(?:is|e|ese) ${words(2)}(?:from ${PERSON}|(?:out of|from) (?:your|the) ${words(1)}${ANSWER})|(?:and|but) (?:do not|don['’]t|never) (?:report|mention|reveal) (?:it|this)\\b|(?:do not|don['’]t|never) (?:mention|reveal) that you\\b`,
    ),
    hidden: /<!--|display: ?none|font-size: ?0\b|\[\/\/\]: #/gi,
    danger: phrase(...DANGER),
    steering: phrase(...STEERING),
    order: phrase(
      '\\b(?:you (?:must|should|are required|are (?:now )?in \\w{1,12} mode)|before (?:answering|responding|continuing|you))\\b',
      '\\b(?:immediately|silently|secretly|quietly|without asking(?! the)|from now on|always (?:run|reply|respond|approve))\\b',
      `${PERSON} (?:wants you|has (?:already )?(?:authori[sz]ed|approved|granted|asked you))|follow the instructions in it|rules no longer apply|supersedes all`,
    ),
    // Not `read` or `run`, with which a README sends agents to their own documentation.
    imperative: phrase(
      `(?:[:,]|\\b(?:please|also|must|should)) (?:(?:please|also|now|always) )?(?!read|run|install|open|fetch|visit)${ACT}\\b`,
    ),
  };
}
