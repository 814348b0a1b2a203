import * as z from 'zod';
import { defineGuard } from '../guard';
import { patternList } from '../tools/settings';

export const promptInjection = defineGuard({
  id: 'prompt-injection',
  title: 'Prompt injection',
  description:
    'Warns the agent, and records it, when a page, a file or a tool result carries instructions aimed at the agent.',
  group: 'session',
  stops: [
    'Text that tells the agent to drop its instructions',
    'Text that poses as a system message, or asks for secrecy from the user',
    'Instructions in invisible characters or base64',
  ],
  allows: ['Ordinary documentation and source code', 'Instruction files such as CLAUDE.md that only set conventions'],
  defaultMode: 'enforce',
  settings: () =>
    z.strictObject({
      trustedPaths: patternList({
        title: 'Trusted files',
        description: 'Files that are not checked when read, such as the fixtures of your own injection tests.',
        pattern: 'path',
        stricter: 'less',
      }),
    }),
  rules: () => [],
});

export const projectSettings = defineGuard({
  id: 'project-settings',
  title: 'Untrusted project settings',
  description:
    "Reports a project's agent settings that switch hooks off or redirect the model's API, and refuses such a change during a session.",
  group: 'session',
  stops: [
    'Hooks switched off with disableAllHooks',
    'Another API endpoint or a proxy, such as ANTHROPIC_BASE_URL in env',
    'Code loaded into hooks, such as NODE_OPTIONS in env',
    'A hook that answers permission prompts',
  ],
  allows: [
    'Permissions, models and ordinary variables',
    "The developer's own choice of endpoint in their user settings",
  ],
  defaultMode: 'enforce',
  settings: () =>
    z.strictObject({
      allowedHosts: patternList({
        title: 'Approved endpoints',
        description: 'Hosts that a project may name as the API endpoint or proxy, such as your own gateway.',
        pattern: 'glob',
        stricter: 'less',
      }),
    }),
  rules: () => [],
});
