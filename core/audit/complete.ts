import { FIELD_NAMES, type Field, fieldNamed } from './fields';
import { formatValue } from './query';

/** The word that ends at the caret: a field's name in the making, or with `field` one of its values. */
export interface Typing {
  field?: Field;
  typed: string;
  start: number;
  end: number;
}

/** Undefined inside a quoted phrase, where nothing can be suggested. */
export function typingAt(query: string, caret: number): Typing | undefined {
  const before = query.slice(0, caret);
  if (before.split('"').length % 2 === 0) return undefined;
  const word = (before.split(/\s/).at(-1) ?? '').replace(/^(!|-(?=\w+:))/, '');
  const end = caret + query.slice(caret).search(/[\s,\]]|$/);
  const [, name, values] = /^(\w+):(.*)$/.exec(word) ?? [];
  const field = name === undefined ? undefined : fieldNamed(name);
  const typed = field ? (values?.split(/[,[]/).at(-1) ?? '') : word;
  return { field, typed, start: caret - typed.length, end };
}

export function fieldsStartingWith(typed: string): Field[] {
  return FIELD_NAMES.filter((field) => field.startsWith(typed.toLowerCase()));
}

/** The query with a field's name or a value filled in, and where the caret goes. */
export function complete(
  query: string,
  { field, start, end }: Typing,
  choice: string,
): { query: string; caret: number } {
  const rest = query.slice(end);
  const text = field ? formatValue({ text: choice, wildcard: false }) + (rest ? '' : ' ') : `${choice}:`;
  return { query: query.slice(0, start) + text + rest, caret: start + text.length };
}
