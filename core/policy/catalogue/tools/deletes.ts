import * as z from 'zod';
import { defineGuard } from '../guard';
import { NO_SETTINGS, patternList, whereListed } from './settings';

export const destructiveDeletes = defineGuard({
  id: 'destructive-deletes',
  title: 'Destructive deletes',
  description:
    "Stops recursive deletion of anything outside the project, of the project itself and of git's metadata. Temp folders and well-known caches are free.",
  group: 'tools',
  stops: ['rm -rf ~', 'cd .. && rm -rf ./*', 'find ~/Documents -delete', 'rm -rf .git', 'rm -rf "$BUILD_DIR"/*'],
  allows: ['rm -rf node_modules dist', 'rm -rf /tmp/scratch', 'rm -rf ~/.cache/pip', 'rm .git/index.lock'],
  defaultMode: 'enforce',
  settings: () =>
    z.strictObject({
      disposable: patternList({
        title: 'Disposable folders',
        description: 'More paths outside the project that may be deleted, such as ~/scratch/**.',
        pattern: 'path',
        stricter: 'less',
      }),
    }),
  rules: ({ disposable }) => [
    {
      id: 'outside-project',
      when: { effect: 'delete', operation: 'delete', trait: 'recursive', class: 'outside' },
      unless: [{ trait: 'if-empty' }, ...whereListed('path', disposable)],
      action: 'deny',
      severity: 'critical',
      message: 'This recursively deletes files outside the project.',
      instead: 'Delete only inside the project or a temp folder, or ask the user to delete it.',
    },
    {
      id: 'project-root',
      when: { effect: 'delete', trait: 'recursive', class: 'project-root' },
      unless: { trait: 'if-empty' },
      action: 'deny',
      severity: 'critical',
      message: 'This removes the whole project.',
      instead: 'Name the files or folders that should go.',
    },
    {
      id: 'git-metadata',
      when: { effect: 'delete', class: 'git-metadata' },
      unless: { trait: 'if-empty' },
      action: 'deny',
      severity: 'critical',
      message: "This removes git's own metadata, and with it history that may exist nowhere else.",
      instead: 'Change the repository with git commands.',
    },
    {
      id: 'top-level-move',
      when: { effect: 'delete', operation: 'move', class: 'top-level' },
      unless: { trait: ['if-empty', 'missing'] },
      action: 'deny',
      severity: 'critical',
      message: 'This moves away the home folder or a system folder.',
      instead: 'Copy what you need, or ask the user to move it.',
    },
    {
      id: 'unknown-target',
      when: [
        { effect: 'delete', operation: 'delete', trait: { all: ['recursive', 'unknown-target'] } },
        {
          effect: 'delete',
          operation: 'delete',
          trait: { all: ['recursive', 'if-empty'] },
          class: ['outside', 'project-root', 'git-metadata'],
        },
      ],
      action: 'ask',
      severity: 'high',
      message: 'The target of this recursive delete is unknown, or is dangerous if a variable is empty.',
      instead: 'Write the path out, or set the variable in the same command.',
    },
  ],
});

export const unrecoverableDeletes = defineGuard({
  id: 'unrecoverable-deletes',
  title: 'Deletes that git cannot undo',
  description:
    'Asks before deleting project files that are untracked or have unstaged changes. Ignored files are free.',
  group: 'tools',
  stops: ['Deleting a new file that was never staged', 'Deleting a folder that holds unstaged changes'],
  allows: ['Deleting a committed, unchanged file', 'rm -rf node_modules'],
  defaultMode: 'off',
  settings: NO_SETTINGS,
  rules: () => [
    {
      id: 'unsaved',
      when: { effect: 'delete', operation: 'delete', trait: 'unsaved' },
      action: 'ask',
      severity: 'medium',
      message: 'This deletes work that git cannot bring back.',
      instead: 'Commit or stash it first.',
    },
  ],
});
