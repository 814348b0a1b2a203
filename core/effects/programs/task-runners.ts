import { OPAQUE, UNSET } from '@/core/shell/marks';
import { reportForeignCode } from '../launch';
import type { Family, Process } from '../process';
import { isForeign } from '../scripts';

const MAX_EXPANSIONS = 4;

interface Task {
  needs: string[];
  lines: string[];
}

/** Reads the plain rules and variables that Makefiles and justfiles share. Includes and conditionals are not followed. */
function parseTasks(text: string): { tasks: Map<string, Task>; variables: Map<string, string> } {
  const tasks = new Map<string, Task>();
  const variables = new Map<string, string>();
  let current: Task | undefined;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const assignment = /^(?:export )?(\w+) *[:?]{0,2}= *(.*)/.exec(line);
    const rule = /^@?([\w./][^:=#]*):(?!=)([^;#]*)(?:;(.*))?/.exec(line);
    if (/^[ \t]/.test(line)) current?.lines.push(line.trim());
    else if (assignment)
      variables.set(assignment[1] ?? '', (assignment[2] ?? '').trim().replace(/^(["'])(.*)\1$/, '$2'));
    else if (rule) {
      current = { needs: rule[2]?.match(/\S+/g) ?? [], lines: rule[3] ? [rule[3]] : [] };
      for (const name of rule[1]?.match(/\S+/g) ?? []) tasks.set(name, current);
    }
  }
  return { tasks, variables };
}

function expand(line: string, variables: Map<string, string>, process: Process, depth = 0): string {
  process.machine.budget.spendOn(line);
  const reference =
    process.program === 'just' ? /\{\{ *([^{}]*?) *\}\}/g : /\$\$|\$[({]((?:[^(){}]|\([^()]*\))*)[)}]|\$[@<^*?]/g;
  return line.replace(reference, (found, name?: string) => {
    if (found === '$$') return '$';
    const value = variables.get(name ?? '');
    if (value !== undefined && depth < MAX_EXPANSIONS) return expand(value, variables, process, depth + 1);
    return name && /^\w+$/.test(name) ? (process.machine.environment(name) ?? UNSET) : OPAQUE;
  });
}

function runTasks(started: Process, defaultFiles: string[]): void {
  const { options, operands } = started;
  if (options.has('-n -l --dry-run --just-print --list --version')) return;
  const process = started.in(options.value('-C --directory'));
  const file = options.value('-f --file --justfile') ?? defaultFiles.find((name) => process.kindOf(name) === 'file');
  if (file === undefined) return;

  const text = process.load(file);
  if (isForeign(text)) reportForeignCode(text, process);
  const { tasks, variables } = parseTasks(text);
  const { cwd } = process.frame.scope;
  for (const [name, value] of Object.entries({ MAKE: 'make', RM: 'rm -f', CURDIR: cwd, PWD: cwd }))
    variables.set(name, value);
  for (const [name = '', value] of operands.map((word) => word.split('=')))
    if (value !== undefined) variables.set(name, value);
  const goals = operands.filter((word) => !word.includes('='));
  const wanted = new Set(
    goals.length > 0 ? goals : [...tasks.keys()].filter((name) => !name.startsWith('.')).slice(0, 1),
  );
  for (const name of wanted) {
    const [task, key] = [tasks.get(name), `${process.absolute(file)} ${name}`];
    if (!task || process.frame.calls?.has(key)) continue;
    for (const need of task.needs) wanted.add(need);
    const calls = new Map(process.frame.calls).set(key, 0);
    for (const line of task.lines) {
      process.shell(expand(line.replace(/^[@+-]+/, ''), variables, process), { script: 'on-disk', calls, typed: true });
    }
  }
}

export const TASK_RUNNERS: Family = {
  make: {
    values: '-C -f -I --directory --file',
    attached: '-j',
    run: (process) => runTasks(process, ['GNUmakefile', 'Makefile', 'makefile']),
  },
  just: { values: '-f --justfile', run: (process) => runTasks(process, ['justfile', 'Justfile', '.justfile']) },
};
