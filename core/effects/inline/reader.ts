import { LimitReached } from '@/core/shell/limits';
import { isKnown, OPAQUE } from '@/core/shell/marks';
import type { Library } from './library';
import { type Language, type Token, tokenise } from './tokens';
import { combine, concat, joinPaths, listValue, moduleValue, textValue, UNKNOWN, type Value } from './value';

const MAX_DEPTH = 200;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const KEYWORDS = /^(?:const|let|var|my|our|await|new|async|yield|not|do|then|else|if|while|with|lambda)$/;
const ITERATES = /\.(?:forEach|map|each|flatMap|filter|then)$/;

/**
 * Reads the expressions that these languages have in common: names, strings, lists, calls and assignments. Control
 * flow is ignored, so every call is taken to happen.
 */
export class Reader {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly language: Language,
    private readonly tokens: Token[],
    private readonly library: Library,
  ) {}

  readAll(): Value[] {
    this.library.process.machine.budget.spend(this.tokens.length / 32);
    return this.sequence(undefined);
  }

  private peek(offset = 0): string | undefined {
    const token = this.tokens[this.at + offset];
    return token?.type === 'symbol' || token?.type === 'name' ? token.text : undefined;
  }

  private nameAt(offset = 0): string | undefined {
    const token = this.tokens[this.at + offset];
    return token?.type === 'name' ? token.text : undefined;
  }

  private take(...texts: string[]): boolean {
    const found = texts.includes(this.peek() ?? '');
    if (found) this.at++;
    return found;
  }

  private sequence(closer: string | undefined): Value[] {
    const values: Value[] = [];
    while (this.at < this.tokens.length && !(closer && this.take(closer))) {
      const start = this.at;
      const value = this.statement(closer === ')');
      if (value) values.push(value);
      if (this.at === start) this.at++;
    }
    return values;
  }

  private statement(inCall: boolean): Value | undefined {
    const { variables } = this.library;
    const name = this.nameAt();
    if (name === 'return') return this.returned();
    if (name === 'print' || name === 'puts' || (name === 'echo' && this.language === 'php')) return this.printed();
    if (name && KEYWORDS.test(name)) return undefined;
    if (name === 'for' || name === 'foreach') return this.loop();
    if ((name === 'def' || name === 'function') && this.peek(2) === '(')
      return this.definition(this.nameAt(1) ?? '', 3);
    if (name && this.peek(1) === 'from' && this.tokens[this.at + 2]?.type === 'string') {
      variables.set(name, moduleValue(this.tokens[this.at + 2]?.text));
      return undefined;
    }
    if (name && !(inCall && this.language === 'python') && this.assignment(name)) return undefined;

    const key = name ?? (this.tokens[this.at]?.type === 'string' ? this.tokens[this.at]?.text : undefined);
    const next = this.peek(1);
    const isKeyed =
      (next === ':' && this.depth > 0) || next === '=' || (next === '=>' && this.language !== 'javascript');
    if (key !== undefined && isKeyed) {
      this.at += 2;
      // `const { execSync: run } = ...` gives a function another name.
      if (this.nameAt() && /^[,}]$/.test(this.peek(1) ?? '') && /Sync$|^exec$/.test(key))
        variables.set(this.nameAt() ?? '', { ...UNKNOWN, name: key });
      return { ...(this.expression() ?? UNKNOWN), key };
    }
    const value = this.expression();
    if (value?.name && this.take('=')) variables.set(value.name, this.expression() ?? UNKNOWN);
    if (value && this.take('as') && this.nameAt()) variables.set(this.tokens[this.at++]?.text ?? '', value);
    return value;
  }

  /** Reads `a = x`, `a: Type = x`, `a, b = x, y` or `a = (p) => x`, if that is what comes next. */
  private assignment(first: string): boolean {
    const names = [first];
    let length = 1;
    while (this.language === 'python' && length < 16 && this.peek(length) === ',' && this.nameAt(length + 1)) {
      names.push(this.nameAt(length + 1) ?? '');
      length += 2;
    }
    if (this.peek(length) === ':' && this.nameAt(length + 1) && this.peek(length + 2) === '=') length += 2;
    if (this.peek(length) !== '=') return false;
    this.at += length + 1;
    this.take('async');
    const closer =
      this.peek() === '(' ? [1, 2, 3, 4, 5, 6, 7, 8].find((offset) => this.peek(offset) === ')') : undefined;
    if (closer && this.peek(closer + 1) === '=>') this.definition(first, 1);
    else {
      for (const [index, name] of names.entries()) {
        this.library.variables.set(name, ((index === 0 || this.take(',')) && this.expression()) || UNKNOWN);
      }
    }
    return true;
  }

  private returned(): undefined {
    this.at++;
    const value = this.expression();
    if (value) this.library.noteReturn(value);
    return undefined;
  }

  private printed(): undefined {
    this.at++;
    this.library.print(this.expression() ?? UNKNOWN);
    return undefined;
  }

  private loop(): undefined {
    this.at++;
    const opened = this.take('(');
    const names: string[] = [];
    while (this.nameAt() !== undefined || this.peek() === ',') {
      const word = this.tokens[this.at++]?.text ?? '';
      if (word === 'in' || word === 'of') break;
      if (word !== ',' && !KEYWORDS.test(word)) names.push(word);
    }
    const { texts } = this.expression() ?? UNKNOWN;
    for (const name of names) this.library.variables.set(name, { texts });
    if (opened) this.sequence(')');
    return undefined;
  }

  private definition(name: string, tokensBeforeParameters: number): undefined {
    this.at += tokensBeforeParameters;
    const parameters: string[] = [];
    while (this.at < this.tokens.length && !this.take(')')) {
      if (/^[(,]$/.test(this.peek(-1) ?? '') && this.nameAt() && this.nameAt() !== 'self')
        parameters.push(this.nameAt() ?? '');
      this.at++;
    }
    this.library.define(name, parameters);
    return undefined;
  }

  private expression(): Value | undefined {
    if (++this.depth > MAX_DEPTH) throw new LimitReached(`its inline code is nested more than ${MAX_DEPTH} deep`);
    let left = this.postfix();
    while (left) {
      const joinsByDot = this.language === 'perl' || this.language === 'php';
      const adjoins =
        this.tokens[this.at]?.type === 'string' ||
        (this.language === 'awk' && /^\$?\w+$/.test(this.nameAt() ?? '') && this.peek() !== 'getline');
      const operator = adjoins && /awk|python/.test(this.language) ? '+' : this.peek();
      if (!operator || !/^(?:[+/%]|\|\||\?\?|or)$/.test(operator === '.' && joinsByDot ? '+' : operator)) break;
      if (!adjoins) this.at++;
      const right = this.postfix();
      if (!right) break;
      if (operator === '/') left = joinPaths([left, right]);
      else if (operator === '%')
        left = (right.items ?? [right]).reduce(
          (text, item) => combine([text, item], (format, value) => format.replace(/%[sdr]/, () => value)),
          left,
        );
      else if (operator === '+' || operator === '.')
        left = left.items && right.items ? listValue([...left.items, ...right.items]) : concat([left, right]);
      else if (!left.texts.every(isKnown) && left.texts[0]?.length === 1) left = right;
    }
    this.depth--;
    return left;
  }

  /** Binds the parameter of a block or an arrow function to what is being iterated over. */
  private bindCallback(owner: Value | undefined): void {
    const offset = [1, 2, 3].find(
      (each) => this.nameAt(each) && !KEYWORDS.test(this.nameAt(each) ?? '') && this.nameAt(each) !== 'function',
    );
    const name = offset && this.nameAt(offset);
    if (!name || !owner) return;
    if (name === 'eval') this.library.call({ ...UNKNOWN, name }, [owner]);
    else this.library.variables.set(name, { texts: owner.texts });
  }

  private postfix(): Value | undefined {
    let value = this.primary();
    while (value) {
      const next = this.peek();
      const isMember =
        next === '::' || next === '->' || next === '?.' || (next === '.' && !/perl|php/.test(this.language));
      if (ITERATES.test(value.name ?? '')) this.bindCallback(value.owner);
      if (isMember && this.nameAt(1)) {
        value = this.library.member(value, this.nameAt(1) ?? '');
        this.at += 2;
      } else if (this.take('(')) {
        value = this.library.call(value, this.sequence(')'));
      } else if (next === '[' || (next === '{' && value.name === '$ENV')) {
        this.at++;
        const [index = UNKNOWN] = this.sequence(CLOSERS[next]);
        value = this.library.member(value, index.name ?? index.texts[0] ?? OPAQUE);
      } else if (this.takesBareArguments(value)) {
        const args: Value[] = [];
        do args.push(this.statement(true) ?? this.expression() ?? UNKNOWN);
        while (this.take(','));
        return this.library.call(value, args);
      } else break;
    }
    return value;
  }

  /** Ruby and Perl call without brackets, and a JavaScript tag is called with its template. */
  private takesBareArguments({ name }: Value): boolean {
    const next = this.tokens[this.at];
    if (!name || !next || !this.library.knows(name)) return false;
    if (this.language === 'javascript') return next.type === 'string';
    return (
      /ruby|perl/.test(this.language) &&
      (next.type === 'string' || (next.type === 'name' && !/^(?:if|unless|do|or|and|while|for)$/.test(next.text)))
    );
  }

  private interpolate({ text, embedded }: Token): Value {
    if (!embedded) return textValue(text);
    const pieces = text.split(embedded).map((piece, index) => {
      if (index % 2 === 0) return textValue(piece);
      return new Reader(this.language, tokenise(this.language, piece), this.library).readAll()[0] ?? UNKNOWN;
    });
    return concat(pieces);
  }

  private primary(): Value | undefined {
    while (this.take('await', 'new', '*', '\\'));
    const token = this.tokens[this.at];
    if (!token || (token.type === 'symbol' && !CLOSERS[token.text])) return undefined;
    this.at++;
    switch (token.type) {
      case 'string':
        return this.interpolate(token);
      case 'command':
        return this.library.call({ ...UNKNOWN, name: 'system' }, [this.interpolate(token)]);
      case 'name':
        return this.library.lookUp(token.text);
      case 'symbol': {
        const items = this.sequence(CLOSERS[token.text]);
        return token.text === '(' && items.length === 1 ? items[0] : listValue(items);
      }
      default:
        return UNKNOWN;
    }
  }
}
