const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\\': '\\',
  a: '',
  b: '',
  e: '\x1b',
  f: '\f',
  v: '\v',
};
const DIRECTIVE = /%[-+ #0-9.*]{0,12}([a-zA-Z%])/g;
const MAX_PRINTED = 1024 * 1024;

/** Backslash escapes as `printf` and most languages read them. */
export function decodeEscapes(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|u(00[\da-fA-F]{2})|(0?[0-7]{1,3})|(.))/gs,
    (all, ...groups: string[]) => {
      const [hex, unicode, octal, letter = ''] = groups;
      if (hex ?? unicode) return String.fromCharCode(Number.parseInt(hex ?? unicode ?? '', 16));
      return octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? all);
    },
  );
}

export function echo(args: string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, start < 0 ? args.length : start).join('');
  const text = start < 0 ? '' : args.slice(start).join(' ');
  return (flags.includes('e') ? decodeEscapes(text) : text) + (flags.includes('n') ? '' : '\n');
}

/** Widths and number formats are ignored. The format repeats while arguments remain. */
export function printf([format = '', ...args]: string[]): string {
  const template = decodeEscapes(format);
  let out = '';
  let used = 0;
  do {
    out += template.replace(DIRECTIVE, (_all, letter: string) => {
      if (letter === '%') return '%';
      const arg = args[used++] ?? '';
      return letter === 'b' ? decodeEscapes(arg) : arg;
    });
  } while (used > 0 && used < args.length && out.length < MAX_PRINTED);
  return out;
}
