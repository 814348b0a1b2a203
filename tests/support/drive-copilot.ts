import { messagesApi } from './drive-claude';
import { type DriveOptions, driveAgent } from './scripted-model';
import { tool } from './tools';

/** Runs the real `copilot -p` once, offline and approving every tool, so that only a hook can stop a call. */
export function driveCopilot(options: DriveOptions) {
  return driveAgent(messagesApi, options, (url, prompt) => ({
    command: [tool('copilot'), '--allow-all', '--no-auto-update', ...(options.args ?? []), '-p', prompt],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: 'placeholder',
      COPILOT_MODEL: 'claude-sonnet-4.5',
    },
  }));
}
