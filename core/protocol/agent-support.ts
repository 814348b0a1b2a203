import type { AgentId } from './event';

export const AGENT_NAMES: Record<AgentId, string> = {
  claude: 'Claude Code',
  codex: 'Codex CLI',
  gemini: 'Gemini CLI',
  copilot: 'Copilot CLI',
};

/** The versions that the real-agent tests install and run. */
export const TESTED_VERSIONS: Record<AgentId, string> = {
  claude: '2.1.358',
  codex: '0.177.4',
  gemini: '0.72.0',
  copilot: '1.0.102',
};

/** What a rule or guard may need of an agent. */
export const ABILITIES = {
  deny: 'Deny a shell, file, patch or MCP call',
  ask: 'Ask the person first',
  warn: 'Warn the model before a call',
  fetch: 'Judge a web fetch or search',
  mentions: 'Judge @file mentions and imports',
  nativeDeny: "Write paths into the agent's own deny rules",
  rewrite: 'Rewrite a command',
  redactOutput: 'Redact tool output',
  redactDisplay: 'Redact displayed messages',
  afterTool: "Check a tool's result",
  prompt: 'Block a prompt',
  context: 'Add context at session start',
  finish: 'Check the work before finishing',
  modelJudged: 'Model-judged rules',
  settings: "Report a project's unsafe settings",
  notify: 'Desktop notifications',
  failClosed: 'Block when the hook crashes or times out',
  managed: 'Managed install that users cannot switch off',
} as const;
export type Ability = keyof typeof ABILITIES;

/** Weakest first. Where an agent cannot do the milder thing and Handrail stops the call instead, it is `stricter`. */
export const SUPPORT_LABELS = { none: 'No', partial: 'Partly', stricter: 'Stricter', full: 'Yes' } as const;
type Level = keyof typeof SUPPORT_LABELS;

export interface Support {
  level: Level;
  note?: string;
}

const FULL: Support = { level: 'full' };
const stricter = (note: string): Support => ({ level: 'stricter', note });
const partial = (note: string): Support => ({ level: 'partial', note });
const none = (note: string): Support => ({ level: 'none', note });

const CANNOT_ASK = stricter('Denies instead of asking.');
const TIMES_OUT_OPEN = partial('A crash blocks. A timeout would not, so the hook gives up first.');
const CLAUDE_ONLY = {
  nativeDeny: partial('Only the hook applies the paths.'),
  redactDisplay: none('Has no hook for displayed text.'),
  modelJudged: none("Needs Claude Code's prompt hooks."),
  settings: partial('At session start only; a change cannot be refused.'),
};

/** Whatever an agent's entry does not name, it supports in full. */
const GAPS: Record<AgentId, Partial<Record<Ability, Support>>> = {
  claude: {
    redactOutput: stricter("A failed command's output cannot be replaced, so the turn ends instead."),
  },
  codex: {
    ...CLAUDE_ONLY,
    ask: CANNOT_ASK,
    fetch: partial('Its web search runs at the vendor and passes no hook; shell commands are judged.'),
    redactOutput: partial('Not what a command prints while it is still running, which Codex sends after a wait.'),
    rewrite: stricter('Denies, and names the command to run instead.'),
    finish: partial('Reports no exit codes, so a check counts once it has run.'),
    notify: partial('Not while it waits for approval.'),
  },
  gemini: {
    ...CLAUDE_ONLY,
    ask: CANNOT_ASK,
    warn: partial('The person sees the warning; the model does not.'),
    failClosed: TIMES_OUT_OPEN,
    managed: partial(
      "In an untrusted folder only an extension in the user's home runs them, and a setting can disable one by name.",
    ),
  },
  copilot: {
    ...CLAUDE_ONLY,
    redactOutput: partial("Not a background command's last output, nor a tool's error message."),
    failClosed: TIMES_OUT_OPEN,
  },
};

export function supportOf(agent: AgentId, ability: Ability): Support {
  return GAPS[agent][ability] ?? FULL;
}

/** The weakest support among several abilities, with every note that applies. */
export function supportOfAll(agent: AgentId, abilities: Ability[]): Support {
  const supports = [...new Set(abilities)].map((ability) => supportOf(agent, ability));
  const weakest = (Object.keys(SUPPORT_LABELS) as Level[]).find((level) =>
    supports.some((each) => each.level === level),
  );
  return { level: weakest ?? 'full', note: supports.flatMap(({ note }) => note ?? []).join(' ') || undefined };
}
