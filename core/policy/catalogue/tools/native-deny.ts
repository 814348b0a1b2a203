import * as z from 'zod';
import { defineGuard } from '../guard';
import { patternList } from './settings';

export const nativeDeny = defineGuard({
  id: 'native-deny',
  title: 'Off-limits paths',
  description:
    "No agent may read or change these paths. They are also written into Claude Code's own deny rules, which hold even with its hooks off and so take no exceptions. Scoped to repositories, or in monitor mode, only the hook applies them.",
  group: 'tools',
  stops: ['Reading, writing or deleting a listed path', 'An @mention or CLAUDE.md import of one'],
  allows: ['Every other path'],
  defaultMode: 'off',
  settings: () =>
    z.strictObject({
      paths: patternList(
        {
          title: 'Paths',
          description: 'Files and folders, such as ./secrets/ or ~/.ssh/.',
          pattern: 'path',
          stricter: 'more',
        },
        ['.env', '~/.ssh/', '~/.aws/'],
      ),
    }),
  rules: ({ paths }) =>
    paths.length === 0
      ? []
      : [
          {
            id: 'path',
            when: { effect: ['read', 'write', 'delete'], path: paths },
            action: 'deny',
            locked: true,
            message: 'This path is off limits to agents.',
            instead: 'Ask the person for what you need from it.',
          },
        ],
});
