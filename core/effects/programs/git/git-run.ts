import { display } from '@/core/shell/marks';
import { MACHINE, type Scope } from '@/core/shell/scope';
import type { Checkout } from '../../checkout';
import type { Effect } from '../../effect';
import { configKey } from '../../git-config';
import type { Options, Syntax } from '../../options';
import type { Process } from '../../process';
import type { Operation } from '../../vocabulary';

export interface GitCommand extends Syntax {
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no output worth following.
  run(git: GitRun): string | undefined | void;
}

/** Commands by name. A key may hold several names, separated by spaces. */
export type GitCommands = Record<string, GitCommand>;

/** One git command, with the repository that it acts on. */
export class GitRun {
  readonly options: Options;
  readonly operands: string[];

  constructor(
    readonly process: Process,
    readonly name: string,
    /** The calling shell's, which remembers a switch of branch for the commands that follow. */
    readonly scope: Scope,
    private readonly overrides: Map<string, string>,
    private readonly root?: string,
  ) {
    this.options = process.options;
    this.operands = process.operands;
  }

  get checkout(): Checkout | undefined {
    const { machine, frame } = this.process;
    return machine.places.checkoutOf(machine.disk.realPath(this.root ?? frame.scope.cwd));
  }

  get branches(): string[] {
    return this.checkout?.branches(this.scope) ?? [];
  }

  setting(key: string): string | undefined {
    const name = configKey(key);
    return (
      this.overrides.get(name) ?? this.scope.text(`${MACHINE}git ${name}`) ?? this.checkout?.config.get(name)?.at(-1)
    );
  }

  /** Notes a setting that this call changes. */
  remember(key: string, value: string): void {
    this.scope.set(`${MACHINE}git ${configKey(key)}`, value);
  }

  emit(operation: Operation<'git'>, more: Pick<Effect, 'branch' | 'traits' | 'detail'> = {}): void {
    const branch = more.branch && display(more.branch);
    this.process.emit({
      kind: 'git',
      operation,
      subcommand: [this.name],
      flags: this.options.flags.map(display),
      ...more,
      branch,
    });
  }

  noteSkippedHooks(flags = '--no-verify'): void {
    const { process } = this;
    const byVariable =
      process.variable('HUSKY') === '0' || process.variable('LEFTHOOK') === '0' || process.variable('SKIP');
    if (this.options.has(flags) || byVariable || this.overrides.has('core.hookspath')) this.emit('skip-hooks');
  }
}
