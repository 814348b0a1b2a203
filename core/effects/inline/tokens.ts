import { decodeEscapes } from '@/core/shell/printing';

export type Language = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'awk';

export interface Token {
  /** A `command` is a string that the language hands to a shell, as backticks do. */
  type: 'name' | 'string' | 'command' | 'symbol' | 'other';
  text: string;
  /** Finds the code that is embedded in a string. */
  embedded?: RegExp;
}

const EMBEDDED: Partial<Record<Language, RegExp>> = {
  python: /\{([^{}]+)\}/g,
  javascript: /\$\{([^{}]+)\}/g,
  ruby: /#\{([^{}]+)\}/g,
  perl: /(\$\w+(?:\{[^{}]+\})?)/g,
  php: /(\$\w+)/g,
};

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const NAME = /[$@]?[\w$\uF400-\uF7FF]+/y;
const SYMBOL = /=>|->|::|[=!]==?|[<>+.|&?-]=|=~|\|\||&&|\?\?|\?\.|>>|./sy;
const BEFORE_REGEX = /^(?:[(,=:[!&|?{};\n~]|=~|=>|&&|\|\||return|if|unless|split|grep)$/;

function read(pattern: RegExp, code: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(code)?.[0];
}

/** Where the text that starts at `from` is closed, or the end of the code. */
function endOf(code: string, from: number, closer: string, oneLine = false): number {
  let at = from;
  while (at < code.length && !code.startsWith(closer, at) && !(oneLine && code[at] === '\n'))
    at += code[at] === '\\' ? 2 : 1;
  return Math.min(at, code.length);
}

function stringToken(language: Language, quote: string, prefix: string, body: string): Token {
  const isRaw = /r/i.test(prefix) || (quote === "'" && language !== 'python' && language !== 'javascript');
  const text = isRaw ? body : decodeEscapes(body.replace(/\\(["'`/])/g, '$1'));
  const interpolates =
    language === 'python' ? /f/i.test(prefix) : language === 'javascript' ? quote === '`' : quote !== "'";
  return {
    type: quote === '`' && language !== 'javascript' ? 'command' : 'string',
    text,
    embedded: interpolates ? EMBEDDED[language] : undefined,
  };
}

/** Perl's and Ruby's quoting operators, as the quote that they stand for. A pattern stands for none. */
const QUOTE_LIKE = /(?:q[qxw]?|[msy]|tr|qr)(?=[/({[|!#])|%[qQxwr]?(?=[({[])/y;
const QUOTES: Record<string, string> = {
  q: "'",
  qw: "'",
  qq: '"',
  qx: '`',
  '%q': "'",
  '%w': "'",
  '%Q': '"',
  '%': '"',
  '%x': '`',
};

/** Tells code from strings, patterns and comments. It never fails: broken code just gives odd tokens. */
export function tokenise(language: Language, code: string): Token[] {
  const tokens: Token[] = [];
  const slashComments = language === 'javascript' || language === 'php';
  let at = 0;
  while (at < code.length) {
    const first = code[at] as string;
    const previous = tokens.at(-1);
    const quoteLike = language === 'perl' || language === 'ruby' ? read(QUOTE_LIKE, code, at) : undefined;
    if (first === ' ' || first === '\t' || first === '\r') at++;
    else if ((first === '#' && language !== 'javascript') || (slashComments && code.startsWith('//', at)))
      at = endOf(code, at, '\n');
    else if (slashComments && code.startsWith('/*', at)) at = endOf(code, at, '*/') + 2;
    else if (first === '"' || first === "'" || first === '`') {
      const quote = language === 'python' && code.startsWith(first.repeat(3), at) ? first.repeat(3) : first;
      const hasPrefix =
        language === 'python' && /^[rbfu]{1,2}$/i.test(previous?.text ?? '') && /\w/.test(code[at - 1] ?? '');
      const end = endOf(
        code,
        at + quote.length,
        quote,
        quote.length === 1 && first !== '`' && /python|javascript/.test(language),
      );
      tokens.push(
        stringToken(language, first, hasPrefix ? (tokens.pop()?.text ?? '') : '', code.slice(at + quote.length, end)),
      );
      at = end + quote.length;
    } else if (quoteLike && quoteLike.startsWith('%') === (language === 'ruby')) {
      const opener = code[at + quoteLike.length] as string;
      const start = at + quoteLike.length + 1;
      const end = endOf(code, start, CLOSERS[opener] ?? opener);
      const quote = QUOTES[quoteLike];
      tokens.push(quote ? stringToken(language, quote, '', code.slice(start, end)) : { type: 'other', text: '' });
      at = (/^(?:s|y|tr)$/.test(quoteLike) ? endOf(code, end + 1, CLOSERS[opener] ?? opener) : end) + 1;
    } else if (
      first === '/' &&
      language !== 'python' &&
      (!previous || (previous.type !== 'string' && BEFORE_REGEX.test(previous.text)))
    ) {
      at = endOf(code, at + 1, '/', true) + 1;
      tokens.push({ type: 'other', text: '' });
    } else {
      const name = read(NAME, code, at);
      const text = name ?? read(SYMBOL, code, at) ?? first;
      tokens.push({ type: name ? 'name' : 'symbol', text });
      at += text.length;
    }
  }
  return tokens;
}
