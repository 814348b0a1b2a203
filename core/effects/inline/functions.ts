import { either, listValue, UNKNOWN, type Value } from './value';

const MAX_CALLS = 16;

export interface Parameter {
  name: string;
  /** It takes all the remaining arguments, as `*args` does. */
  rest?: boolean;
  otherwise?: Value;
}

/** The code's own functions. What each is called with is learnt on one reading, and used on the next. */
export class Functions {
  private known = new Map<string, Value[][]>();
  private learnt = new Map<string, Value[][]>();
  private readonly results = new Map<string, Value>();
  private current = '';

  get areDefined(): boolean {
    return this.results.size > 0;
  }

  startReading(): void {
    [this.known, this.learnt] = [this.learnt, new Map()];
  }

  /** A method's name starts with a dot. Gives what each parameter may be, or nothing if no call is seen. */
  define(name: string, parameters: Parameter[]): (Value | undefined)[] {
    this.current = name;
    if (!this.results.has(name)) this.results.set(name, UNKNOWN);
    const calls = this.known.get(name) ?? [];
    return parameters.map((parameter, index) => {
      const given = calls.map((all) => {
        const args = all.filter((arg) => arg.key === undefined);
        if (parameter.rest) return listValue(args.slice(index));
        return all.find((arg) => arg.key === parameter.name) ?? args[index] ?? parameter.otherwise ?? UNKNOWN;
      });
      return given.length > 0 ? either(given) : parameter.otherwise;
    });
  }

  noteReturn(value: Value): void {
    this.results.set(this.current, either([value]));
  }

  /** Gives the result if the function is the code's own. */
  call(dottedName: string, all: Value[]): Value | undefined {
    const name = dottedName.slice(Math.max(0, dottedName.lastIndexOf('.')));
    const calls = this.learnt.get(name) ?? [];
    if (calls.length < MAX_CALLS) this.learnt.set(name, [...calls, all]);
    return name === dottedName || dottedName === `self${name}` ? this.results.get(name) : undefined;
  }
}
