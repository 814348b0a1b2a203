import { BUILTINS } from '@/core/shell/builtins';
import { type Frame, type Result, SILENT } from '@/core/shell/frame';
import { DECODED, DOWNLOADED, derivedFrom, display, hasUnknown, hasWildcard, isKnown } from '@/core/shell/marks';
import { argumentsFromVariables } from './flag-variables';
import type { Machine } from './machine';
import { Options } from './options';
import { basename } from './path';
import { Process, type Program } from './process';
import { findProgram } from './programs/registry';
import { runExecutable } from './scripts';
import { runUnknown } from './unknown-program';
import { matchesOf } from './wildcards';

const MAX_SUBCOMMAND_WORDS = 8;

/** A bare name, as rules and tables know it: `git` for `/usr/bin/git`, `GIT.EXE` or zsh's `=git`. */
export function programName(word: string, { disk }: Machine): string {
  return disk.fold(basename(disk.inward(word))).replace(/^=(?=\w)|\.(?:exe|cmd|bat)$/gi, '');
}

/** Tells whether the code came from somewhere that makes running it a finding in itself. */
export function reportForeignCode(code: string, process: Process): boolean {
  if (code.includes(DOWNLOADED))
    process.emit({ kind: 'run', traits: ['downloaded'], detail: 'with code from the network' });
  else if (code.includes(DECODED))
    process.emit({ kind: 'unknown', operation: 'encoded', detail: 'it runs decoded text' });
  else return false;
  return true;
}

/** The real `PATH` is not known, so only the folders that the call adds and the files that it writes are searched. */
function onPath(name: string, frame: Frame, machine: Machine): string | undefined {
  const { disk, places } = machine;
  const added = frame.scope.text('PATH')?.split(':', 16).filter(isKnown) ?? [];
  if (BUILTINS.has(name)) return undefined;
  const usual = ['/usr/local/bin', '/usr/bin', `${places.home}/.local/bin`, `${places.home}/bin`];
  return (
    added
      .map((folder) => machine.absolute(`${folder || '.'}/${name}`, frame))
      .find((path) => disk.kind(path) === 'file') ??
    usual.map((folder) => `${folder}/${name}`).find((path) => disk.isWritten(path))
  );
}

function resolveWord(word: string, frame: Frame, machine: Machine): string {
  if (!word.includes('/')) return onPath(word, frame, machine) ?? word;
  const path = machine.absolute(word, frame);
  return hasWildcard(word) && !hasUnknown(path) ? (matchesOf(path, machine.disk)[0] ?? word) : word;
}

function emitRun(name: string, known: Program | undefined, process: Process): void {
  const { machine, frame, options, args } = process;
  const [first = '', ...rest] = options.operands;
  const inner = first && known?.syntaxOf ? new Options(rest, known.syntaxOf(first)) : undefined;
  const words = inner ? [first, ...inner.operands] : options.operands;
  const branch = machine.places.projectRootOf(frame.scope.cwd)?.checkout?.branches(frame.scope)[0];
  machine.emit(
    {
      kind: 'run',
      ...(isKnown(name) && { program: name }),
      subcommand: words.slice(0, MAX_SUBCOMMAND_WORDS).map(display),
      flags: [...options.flags, ...(inner?.flags ?? [])].map(display),
      args: [...args, ...argumentsFromVariables(process)].map(display),
      ...(branch && { branch: display(branch) }),
    },
    frame,
  );
}

export function launch([typed = '', ...args]: string[], frame: Frame, machine: Machine): Result {
  machine.budget.spend(
    args.reduce((sum, arg) => sum + arg.length + 32, typed.length + (frame.stdin?.length ?? 0)) / 512,
  );
  const word = resolveWord(typed, frame, machine);
  const name = programName(word, machine);
  const known = findProgram(name);
  const process = new Process(display(name), args, known ?? {}, frame, machine);
  if (reportForeignCode(word.charAt(0), process)) return SILENT;

  emitRun(name, known, process);
  if (BUILTINS.has(word)) return SILENT;
  for (const arg of args) machine.mentioned.add(basename(arg).replace(/\.(?:git|zip|tgz|tar(?:\.\w+)?)$/, ''));

  const fromFile = word.includes('/') || machine.disk.originOf(word) ? runExecutable(word, process) : undefined;
  if (fromFile !== undefined) return { out: fromFile };
  const asksForHelp = known && process.options.has('--help');
  for (const command of asksForHelp ? [] : process.options.values(known?.commands ?? ''))
    process.shell(command, { typed: true });
  const out = asksForHelp ? undefined : known ? known.run?.(process) : runUnknown(process);
  return { out: out ?? derivedFrom(frame.stdin) };
}
