import * as z from 'zod';
import { defineGuard } from '../guard';
import { NO_SETTINGS } from '../tools/settings';

export const outputSecrets = defineGuard({
  id: 'output-secrets',
  title: 'Secrets in tool output',
  description:
    'Replaces credentials in what a tool returns before the model sees it. Where the agent allows no replacement, ends the turn and holds the session until the person decides.',
  group: 'session',
  stops: [
    'A token in a file, a log, a search result or an MCP result',
    'A token printed by a failing command or a monitor',
    'A skill that would print a file with a token',
    'A key pasted into a file that the agent wrote',
    'Writing a redaction marker over the real value',
  ],
  allows: ['Placeholders, hashes and documented example keys'],
  defaultMode: 'enforce',
  settings: () =>
    z.strictObject({
      canSendAnyway: z.boolean().default(true).meta({
        title: 'The person may send it anyway',
        description: 'Otherwise a held session goes on only after a rewind. Their choice is recorded.',
        stricter: 'less',
      }),
    }),
  rules: () => [],
});

export const displaySecrets = defineGuard({
  id: 'display-secrets',
  title: 'Secrets on screen',
  description: "Redacts credentials in the agent's displayed messages, so that a shared screen does not show them.",
  group: 'session',
  stops: ['A token in a reply', 'A private key that arrives over several chunks'],
  allows: ['Everything else in the message, unchanged'],
  defaultMode: 'enforce',
  settings: NO_SETTINGS,
  rules: () => [],
});

export const promptSecrets = defineGuard({
  id: 'prompt-secrets',
  title: 'Secrets in prompts',
  description: 'Blocks a prompt that holds a credential, without echoing it.',
  group: 'session',
  stops: ['A pasted token, private key or connection string', 'An @mention, skill or instruction file that holds one'],
  allows: ['The name of a variable or file that holds one', 'Placeholders'],
  defaultMode: 'enforce',
  settings: NO_SETTINGS,
  rules: () => [],
});
