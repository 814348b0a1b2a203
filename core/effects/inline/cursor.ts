import type { Token } from './tokens';

/** A position in a list of tokens. */
export class Cursor {
  protected at = 0;

  constructor(protected readonly tokens: Token[]) {}

  protected peek(offset = 0): string | undefined {
    const token = this.tokens[this.at + offset];
    return token?.type === 'symbol' || token?.type === 'name' ? token.text : undefined;
  }

  protected nameAt(offset = 0): string | undefined {
    const token = this.tokens[this.at + offset];
    return token?.type === 'name' ? token.text : undefined;
  }

  protected take(...texts: string[]): boolean {
    const found = texts.includes(this.peek() ?? '');
    if (found) this.at++;
    return found;
  }
}
