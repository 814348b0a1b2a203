import { display, NAME } from '@/core/shell/marks';
import { quote } from '@/core/shell/quote';
import { configKey } from '../../git-config';
import { wordSet } from '../../options';
import { dirname } from '../../path';
import type { Family, Process } from '../../process';
import { BRANCH_COMMANDS } from './branches';
import { CONTENT_COMMANDS } from './content';
import { HISTORY_COMMANDS } from './history';
import { type GitCommand, GitRun } from './git-run';
import { REMOTE_COMMANDS } from './remotes';

/** An alias cannot replace these, so the settings need not be read for them. */
const PLAIN_COMMANDS = 'status remote tag describe ls-tree rev-list merge-base check-ignore shortlog help version for-each-ref';

let commands: Map<string, GitCommand> | undefined;

function findCommand(name: string): GitCommand | undefined {
  commands ??= new Map(
    Object.entries({ ...BRANCH_COMMANDS, ...CONTENT_COMMANDS, ...HISTORY_COMMANDS, ...REMOTE_COMMANDS }).flatMap(([names, command]) =>
      names.split(' ').map((each) => [each, command] as const),
    ),
  );
  return commands.get(name);
}

function git(started: Process): string | undefined {
  const { options, operands } = started;
  const [name = '', ...args] = operands;
  const moved = options.values('-C').reduce((process, folder) => process.in(folder), started);
  const gitDir = options.value('--git-dir') ?? started.variable('GIT_DIR');
  const settings = new Map(options.values('-c').map((pair) => [configKey(pair.split('=', 1)[0] ?? ''), pair.slice(pair.indexOf('=') + 1)]));
  const command = findCommand(name);
  const process = moved.with(args, command);
  const run = new GitRun(process, name, started.frame.scope, settings, gitDir && dirname(moved.absolute(gitDir)));
  if (process.options.has('--help') || args[0] === '-h') return undefined;
  if (command) return command.run(run) ?? undefined;
  if (name === '' || wordSet(PLAIN_COMMANDS).has(name)) return /^(?:describe|rev-list|merge-base|tag)$/.test(name) ? NAME : undefined;

  const alias = run.setting(`alias.${display(name)}`);
  if (alias === undefined) return undefined;
  const rest = args.map(quote).join(' ');
  if (alias.startsWith('!')) return moved.shell(`${alias.slice(1)} ${rest}`, { cwd: run.checkout?.root });
  const own = started.args.slice(0, started.args.length - operands.length).map(quote);
  return started.shell(`git ${own.join(' ')} ${alias} ${rest}`);
}

export const GIT: Family = {
  'git hub': { values: '-C -c --git-dir --work-tree --namespace --config-env', leading: true, run: git },
  'git-filter-repo bfg': { run: (process) => process.exec(['git', 'filter-repo', ...process.args]) },
};
