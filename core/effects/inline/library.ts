import { DOWNLOADED, isKnown, NAME, OPAQUE, UNSET } from '@/core/shell/marks';
import { dirname } from '../path';
import type { Process } from '../process';
import { ACTIONS } from './actions';
import { HELPERS } from './helpers';
import type { Language } from './tokens';
import { listValue, mapTexts, textValue, UNKNOWN, type Value } from './value';

export interface Invocation {
  library: Library;
  /** The arguments that have no keyword. */
  args: Value[];
  all: Value[];
  /** What a method was called on. */
  owner: Value;
  name: string;
}

/** What a function does, by a pattern for the end of its dotted name. */
// biome-ignore lint/suspicious/noConfusingVoidType: most actions give nothing worth following.
export type Entry = [name: RegExp, run: (call: Invocation) => Value | undefined | void];

const ENVIRONMENT = /(?:^|\.)(?:environ|env|\$?ENV|ENVIRON|\$_ENV|\$_SERVER)$/;

export interface Inputs {
  /** The script's name, then its arguments. */
  args?: string[];
  /** `name=value` pairs. */
  variables?: string[];
  stdin?: string;
}

/** The variables of one piece of inline code, and what its standard library does. */
export class Library {
  readonly variables = new Map<string, Value>();
  private readonly parameters = new Map<string, string[]>();
  private readonly passed = new Map<string, string[]>();
  /** False on the first reading, which only learns values, since code may use a name above the line that sets it. */
  acts = false;
  out = '';
  private readonly returned = new Map<string, Value>();
  private lastDefined = '';

  constructor(
    readonly language: Language,
    public process: Process,
    readonly inputs: Inputs,
    readonly code: string,
  ) {
    for (const pair of inputs.variables ?? [])
      this.variables.set(pair.split('=', 1)[0] ?? '', textValue(...pair.slice(pair.indexOf('=') + 1).split('\n', 32)));
  }

  environment(name: string): Value {
    return textValue(
      this.process.variable(name) ??
        (name === 'PWD' ? this.process.frame.scope.cwd : this.process.machine.environment(name)) ??
        UNSET,
    );
  }

  define(name: string, parameters: string[]): void {
    this.lastDefined = name;
    this.parameters.set(name, parameters);
    for (const [index, parameter] of parameters.entries()) {
      this.variables.set(parameter, { texts: this.passed.get(`${name} ${index}`) ?? [OPAQUE] });
    }
  }

  noteReturn({ texts }: Value): void {
    this.returned.set(this.lastDefined, { texts });
  }

  print({ texts }: Value): void {
    if (!this.acts) return;
    const lines = `${texts.join('\n')}\n`;
    this.process.machine.budget.spendOn(lines);
    this.out += lines;
  }

  lookUp(name: string): Value {
    const [script = '-', ...args] = this.inputs.args ?? [];
    const own = this.variables.get(name);
    if (own) return { ...own, key: undefined, name: own.name ?? name };
    if (/^__(?:file|filename|FILE)(?:__)?$/.test(name)) return textValue(this.process.absolute(script));
    if (/^__(?:dirname|dir__|DIR__)$/.test(name)) return textValue(dirname(this.process.absolute(script)));
    if (/^[$@]?ARGV$/.test(name)) return listValue(args.map((arg) => textValue(arg)));
    if (/^(?:STDIN|\$stdin)$/.test(name)) return { name, texts: [this.inputs.stdin ?? OPAQUE] };
    return { name, texts: [/^\d+$/.test(name) ? NAME : isKnown(name) ? OPAQUE : name] };
  }

  member(owner: Value, key: string): Value {
    const name = `${owner.name?.slice(-64) ?? ''}.${key}`;
    const assigned = this.variables.get(name);
    if (assigned) return { ...assigned, name };
    if (ENVIRONMENT.test(owner.name ?? '') && /^[A-Z_]+$/.test(key)) return this.environment(key);
    if (/^(?:sys|process)\.argv$/.test(name)) {
      const args = this.inputs.args ?? [];
      return listValue(
        (name === 'process.argv' && args[0] !== '-' ? ['node', ...args] : args).map((arg) => textValue(arg)),
      );
    }
    if (key === 'stdin') return { name, texts: [this.inputs.stdin ?? OPAQUE] };
    if (key === 'parent') return mapTexts(owner, (path) => dirname(this.process.absolute(path)));
    if (/^Dir\.(?:home|pwd|tmpdir|mktmpdir)$/.test(name)) return { ...this.call({ ...UNKNOWN, name }, []), name };
    const item = /^\d+$/.test(key) ? owner.items?.[Number(key)] : owner.items?.find((each) => each.key === key);
    if (item) return { ...item, key: undefined };
    const isTemp = key === 'name' && owner.texts.every((text) => text.startsWith(this.process.machine.places.tmpDir));
    return { name, owner, texts: isTemp || owner.texts.includes(DOWNLOADED) ? owner.texts : [OPAQUE] };
  }

  private find(name: string): { run: Entry[1]; isAction: boolean } | undefined {
    const action = ACTIONS.find(([pattern]) => pattern.test(name));
    const run = (action ?? HELPERS.find(([pattern]) => pattern.test(name)))?.[1];
    return run && { run, isAction: action !== undefined };
  }

  knows(name: string): boolean {
    return this.find(name) !== undefined;
  }

  call(callee: Value, all: Value[]): Value {
    const { name = '', owner = UNKNOWN } = callee;
    this.process.machine.budget.spend(0.25);
    const args = all.filter((arg) => arg.key === undefined);
    for (const [index, arg] of args.entries()) {
      const key = `${name} ${index}`;
      if (!this.acts) this.passed.set(key, [...new Set([...(this.passed.get(key) ?? []), ...arg.texts])].slice(0, 16));
    }
    if (this.parameters.has(name)) return this.returned.get(name) ?? UNKNOWN;
    const entry = this.find(name);
    const result =
      entry && (this.acts || !entry.isAction) ? entry.run({ library: this, args, all, owner, name }) : undefined;
    if (result) return result;
    return [owner, ...args].some((value) => value.texts.includes(DOWNLOADED)) ? textValue(DOWNLOADED) : UNKNOWN;
  }
}
