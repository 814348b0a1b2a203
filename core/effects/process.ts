import { runArgv } from '@/core/shell/command';
import { type Frame, nested } from '@/core/shell/frame';
import { inShell, runText } from '@/core/shell/interpret';
import { display, OPAQUE } from '@/core/shell/marks';
import { ARGUMENTS, CWD, Scope } from '@/core/shell/scope';
import { parses } from '@/core/shell/syntax';
import { hostOf } from './address';
import type { Effect } from './effect';
import { type Actor, type Removal, readPath, removePath, type Writing, writePath } from './file-effects';
import { CONTAINER_FOLDER } from './known-folders';
import { Machine, type Mount } from './machine';
import { Options, type Syntax } from './options';
import type { Site } from './places';
import type { Operation } from './vocabulary';

/** What is known about a program. `run` gives its output, or nothing if that is unknown. */
export interface Program extends Syntax {
  /** Those of `values` whose value is a command line that the program runs. */
  commands?: string;
  /** For a program whose own options end at its subcommand: how that subcommand reads the rest. */
  syntaxOf?(subcommand: string): Syntax;
  // biome-ignore lint/suspicious/noConfusingVoidType: most programs have no output worth following.
  run?(process: Process): string | undefined | void;
}

/** Programs by name. A key may hold several names, separated by spaces. */
export type Family = Record<string, Program>;

/** How a child differs from the process that starts it. */
export interface Child {
  cwd?: string;
  stdin?: string;
  /** `NAME=value` words. */
  env?: string[];
  /** `$0` and the arguments of a shell. */
  args?: string[];
  script?: Frame['script'];
  calls?: Frame['calls'];
  /** The text may be meant for something other than a shell, so it is left alone if it does not parse. */
  typed?: boolean;
}

/** One run of a program, and everything that it can be said to do. */
export class Process implements Actor {
  readonly options: Options;

  constructor(
    readonly program: string,
    readonly args: string[],
    syntax: Syntax,
    readonly frame: Frame,
    readonly machine: Machine,
  ) {
    this.options = new Options(args, syntax);
  }

  get operands(): string[] {
    return this.options.operands;
  }

  get stdin(): string | undefined {
    return this.frame.stdin;
  }

  /** The same process with other arguments, as for a subcommand with its own options. */
  with(args: string[], syntax: Syntax = {}): Process {
    return new Process(this.program, args, syntax, this.frame, this.machine);
  }

  /** The same process after it has changed folder. */
  in(folder: string | undefined): Process {
    if (folder === undefined) return this;
    const scope = this.frame.scope.fork();
    scope.set(CWD, this.absolute(folder));
    return Object.assign(Object.create(Process.prototype), this, { frame: { ...this.frame, scope } });
  }

  /** The same process as seen from inside a container or on another host, where it starts its command. */
  elsewhere(site: Exclude<Site, 'local'>, { cwd, mounts = [] }: { cwd?: string; mounts?: Mount[] } = {}): Process {
    const machine = new Machine(this.machine.effects, this.machine.budget, { site, parent: this.machine, mounts });
    const scope = new Scope();
    scope.set(CWD, cwd?.startsWith('/') ? cwd : site === 'other-host' ? machine.places.home : CONTAINER_FOLDER);
    const stdin = this.stdin && this.machine.reveal(this.stdin);
    return new Process(this.program, [], {}, { ...this.frame, host: machine, scope, stdin }, machine);
  }

  emit(effect: Effect): void {
    this.machine.emit({ program: this.program, ...effect }, this.frame);
  }

  /** An exported variable that the call has set. */
  variable(name: string): string | undefined {
    return this.frame.scope.exported.has(name) ? this.frame.scope.text(name) : undefined;
  }

  absolute(path: string): string {
    return this.machine.absolute(path, this.frame);
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    return this.machine.disk.kind(this.machine.disk.realPath(this.absolute(path)));
  }

  read(path: string, operation?: Operation<'read'>): string {
    return readPath(path, this, operation);
  }

  /** The named files, or standard input if there are none. */
  input(paths: string[], operation?: Operation<'read'>): string {
    return paths.length > 0 ? paths.map((path) => this.read(path, operation)).join('') : (this.stdin ?? OPAQUE);
  }

  /** The text of a file that tells the program what to do, such as a script or a manifest. */
  load(path: string): string {
    return this.machine.reveal(this.read(path, 'use'));
  }

  write(path: string, writing?: Writing): void {
    writePath(path, this, writing);
  }

  remove(path: string, removal?: Removal): void {
    removePath(path, this, removal);
  }

  connect(address: string, operation: Operation<'network'> = 'connect'): void {
    this.emit({ kind: 'network', operation, host: hostOf(address) });
  }

  harmData(operation: Operation<'data'>, detail: string): void {
    this.emit({ kind: 'data', operation, detail: display(detail).slice(0, 80) });
  }

  private start(
    { cwd, stdin = this.stdin, env = [], args, script = this.frame.script, calls = this.frame.calls }: Child,
    body: (frame: Frame) => string,
  ): string {
    this.machine.budget.spend(this.frame.scope.size / 32);
    const scope = this.frame.scope.spawn();
    if (cwd !== undefined) scope.set(CWD, this.absolute(cwd));
    for (const assignment of env) {
      const equals = assignment.indexOf('=');
      if (equals < 1) continue;
      scope.set(assignment.slice(0, equals), assignment.slice(equals + 1));
      scope.export(assignment.slice(0, equals));
    }
    for (const name of ['0', 'BASH_SOURCE']) scope.set(name, args?.[0] ?? 'sh');
    scope.set(ARGUMENTS, args?.slice(1) ?? []);
    return inShell(nested(this.frame, { stdin, script, calls }), scope, (frame) => ({ out: body(frame) })).out;
  }

  /** Starts another program, and gives its output. */
  exec(argv: string[], child: Child = {}): string {
    return argv.length === 0 ? '' : this.start(child, (frame) => runArgv(argv, frame).out);
  }

  /** Runs text in a new shell, and gives its output. */
  shell(code: string, child: Child = {}): string {
    if (child.typed && !parses(code)) return OPAQUE;
    return this.start(child, (frame) => runText(this.machine.reveal(code), frame).out);
  }
}
