import { join, resolve } from 'node:path';
import { hookCommand, TIMEOUT_SECONDS } from './hook-command';
import { type HookTable, withHooks } from './json-hooks';
import { checkedJson } from './json-text';
import { hookTable, jsonFile, type Registrar, type Setup, type Site } from './registrar';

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
  edits(site, setup, edit) {
    const hooks = setup && hooksFor(setup);
    const settings = edit(hooksFile(site), 'json', (text) =>
      withHooks(checkedJson(text, { comments: true }), hooks ?? {}),
    );
    if (site.managed) return [settings];
    // In a folder that it does not trust, Gemini CLI runs only an extension's hooks. Elsewhere it runs equal hooks once.
    const extension = join(site.folder, 'extensions', GEMINI_HOOK_NAME);
    const manifest = {
      name: GEMINI_HOOK_NAME,
      version: '1.0.0',
      description: 'Keeps Handrail on in untrusted folders.',
    };
    return [
      settings,
      edit(join(extension, 'gemini-extension.json'), 'own', () => hooks && jsonFile(manifest)),
      edit(join(extension, 'hooks', 'hooks.json'), 'own', () => hooks && jsonFile({ hooks })),
    ];
  },
};
