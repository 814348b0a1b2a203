import { type Budget, LimitReached, MAX_NESTING } from './limits';
import type { Scope, Value } from './scope';

/** What the shell asks of the machine around it. Paths are as typed, to be taken from the frame's folder. */
export interface Host {
  budget: Budget;
  /** A variable that the call has not set but whose value is known, such as `HOME`. */
  environment(name: string): string | undefined;
  /** What a listing of the whole environment shows. */
  listEnvironment(): string;
  /** Called for builtins too, whose result is ignored. */
  run(argv: string[], frame: Frame): Result;
  /** `reader` is the command that gets the file as its input. */
  readFile(path: string, frame: Frame, reader?: string[]): string;
  writeFile(path: string, text: string, append: boolean, frame: Frame): void;
  /** Gives a path from which `text` can be read, as for `<(...)`. */
  pipeFile(text: string): string;
  /** Gives a path that hands what is written to it to `consume`, as for `>(...)`. */
  pipeTo(consume: (text: string) => void): string;
  /** Fills in the contents of files that the text refers to. */
  reveal(text: string): string;
  absolute(path: string, frame: Frame): string;
  mayExist(absolutePath: string): boolean;
  report(problem: 'syntax' | 'fork-bomb', detail: string, frame: Frame): void;
}

/** Where and how one piece of shell runs. Only the scope is ever changed in place. */
export interface Frame {
  host: Host;
  scope: Scope;
  /** The text that node offsets refer to. */
  source: string;
  /** Whether `source` is the call's own text. Inside any other, the span stays that of the command that led there. */
  spanned: boolean;
  span?: [start: number, end: number];
  /** The text of the test that is being run. */
  tested?: string;
  stdin?: string;
  depth: number;
  /** Inside a script file. Branches that cannot be taken are skipped there, as scripts dispatch on their arguments. */
  script?: 'on-disk' | 'written';
  /** The output only goes into the environment, as in `export $(cat .env)`. */
  loadsEnvironment?: boolean;
  /** Inside a heredoc, whose substitutions the shell parses only when it gets there. */
  parsesLate?: boolean;
  /** How many times this point is being run, once for each combination of values that variables may have. */
  possibilities?: number;
  /** How many pipelines and background jobs enclose this point. */
  forks: number;
  /** The functions being run, each with the value of `forks` when it was called. */
  calls?: ReadonlyMap<string, number>;
  /** What the current function's `local` variables hide. */
  hidden?: Map<string, Value[] | undefined>;
}

export interface Result {
  out: string;
  /** Missing for an ordinary command, which is taken to succeed unless something handles its failure. */
  status?: 'true' | 'false' | 'maybe';
  /** Records what a test's outcome implies. */
  assume?: (scope: Scope, outcome: boolean) => void;
}

export const SILENT: Result = { out: '' };

export function nested(frame: Frame, changes: Partial<Frame> = {}): Frame {
  if (frame.depth >= MAX_NESTING) throw new LimitReached(`it is nested more than the limit of ${MAX_NESTING} deep`);
  return { ...frame, ...changes, depth: frame.depth + 1 };
}

export function located(frame: Frame, node: { pos: number; end: number }): Frame {
  if (!frame.spanned) return frame;
  // In broken text the parser's offsets can run past the end.
  const end = Math.min(node.end, frame.source.length);
  return { ...frame, span: [Math.min(node.pos, end), end] };
}

export function forkOf({ host }: Frame, scope: Scope): Scope {
  host.budget.spend(scope.size / 64);
  return scope.fork();
}

export function negate({ out, status, assume }: Result): Result {
  const flipped = status === 'true' ? 'false' : status === 'false' ? 'true' : 'maybe';
  return { out, status: flipped, assume: assume && ((scope, outcome) => assume(scope, !outcome)) };
}
