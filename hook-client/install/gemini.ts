import { join, resolve } from 'node:path';
import { hookCommand, TIMEOUT_SECONDS } from './hook-command';
import { type HookTable, withHooks } from './json-hooks';
import { checkedJson } from './json-text';
import { hookTable, type Registrar, type Setup, type Site } from './registrar';

const EVENT_NAMES = {
  'before-tool': ['BeforeTool'],
  'after-tool': ['AfterTool'],
  prompt: ['BeforeAgent'],
  'session-start': ['SessionStart'],
  'session-end': ['SessionEnd'],
  compact: ['PreCompress'],
  finish: ['AfterAgent'],
  notification: ['Notification'],
};

export const GEMINI_HOOK_NAME = 'handrail';

function hooksFor(setup: Setup): HookTable {
  return hookTable(EVENT_NAMES, setup.wanted.events, (event) => {
    const command = hookCommand('gemini', event, 'large', setup);
    // Gemini CLI counts in milliseconds.
    return [{ hooks: [{ type: 'command', name: GEMINI_HOOK_NAME, command, timeout: TIMEOUT_SECONDS * 1000 }] }];
  });
}

function hooksFile({ folder }: Site): string {
  return join(folder, 'settings.json');
}

export const geminiRegistrar: Registrar = {
  userFolder: (home, env) => resolve(env.GEMINI_CLI_HOME || home, '.gemini'),
  managedFolders: {
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:\\ProgramData\\gemini-cli',
  },
  hooksFile,
  edits: (site, setup, edit) => [
    edit(hooksFile(site), 'json', (before) =>
      withHooks(checkedJson(before, { comments: true }), setup ? hooksFor(setup) : {}),
    ),
  ],
};
