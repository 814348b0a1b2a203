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
