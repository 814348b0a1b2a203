import { HandrailError } from '@/core/errors';
import { FIELD_NAMES, type Field, fieldInfo, fieldNamed } from './fields';

const MAX_QUERY_LENGTH = 2000;
const MAX_TERMS = 20;
const MAX_VALUES = 50;

export interface Value {
  text: string;
  /** A `*` in an unquoted value stands for any text. */
  wildcard: boolean;
}

export type TextTerm = { field?: undefined; negated: boolean; text: string };
export type FieldTerm = { field: Field; negated: boolean; values: Value[] };
export type Term = TextTerm | FieldTerm;

/** Backslashes are ordinary text, so a quote inside quotes is doubled. */
const QUOTED = /"((?:[^"]|"")*)"(?!")/y;
const SPACE = /\s*/y;
const WORD = /\S+/y;
const FIELD_START = /([!-]?)([A-Za-z]{2,}):/y;
/** A dash negates only a field or a phrase, so that `rm -rf` is searched as typed. */
const TEXT_NEGATION = /!(?=\S)|-(?=")/y;

class Reader {
  at = 0;
  constructor(readonly source: string) {}

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  quoted(): string | undefined {
    if (this.source[this.at] !== '"') return undefined;
    const match = this.take(QUOTED) ?? refuse('A quote is not closed. To search for a quote, double it inside quotes.');
    return match[1]?.replaceAll('""', '"');
  }
}

function refuse(message: string): never {
  throw new HandrailError('bad-request', message);
}

/** All terms must hold; a field's term holds when any of its values does. */
export function parseQuery(query: string): Term[] {
  if (query.length > MAX_QUERY_LENGTH) refuse(`A search can be at most ${MAX_QUERY_LENGTH} characters long.`);
  if (query.includes('\0')) refuse('A search cannot hold a NUL character.');
  const reader = new Reader(query);
  const terms: Term[] = [];
  while (reader.take(SPACE) && reader.at < query.length) {
    refuseOperator(reader, terms.at(-1));
    const term = readFieldTerm(reader) ?? readTextTerm(reader);
    if (term.field || term.text) terms.push(term);
  }
  if (terms.length > MAX_TERMS) refuse(`A search can have at most ${MAX_TERMS} terms. Put a long command in quotes.`);
  return terms;
}

/** Beside a field these words are meant as operators, and searching for them would silently find the wrong events. */
function refuseOperator({ source, at }: Reader, previous: Term | undefined): void {
  const [, word, nextName = ''] = /^(OR|AND|NOT)(?:\s+[!-]?(\w+):|\s|$)/.exec(source.slice(at)) ?? [];
  if (!word || !(previous?.field || fieldNamed(nextName))) return;
  refuse(
    word === 'NOT'
      ? 'There is no NOT. Put ! before a term, such as !agent:codex.'
      : `There is no ${word}: every term must hold. For alternatives use a list, such as verdict:deny,ask.`,
  );
}

function readTextTerm(reader: Reader): TextTerm {
  const negated = reader.take(TEXT_NEGATION) !== null;
  return { negated, text: reader.quoted() ?? reader.take(WORD)?.[0] ?? '' };
}

function readFieldTerm(reader: Reader): FieldTerm | undefined {
  const start = reader.at;
  const [, sign, name = ''] = reader.take(FIELD_START) ?? [];
  const field = fieldNamed(name);
  if (field) return { field, negated: sign !== '', values: readValues(reader, field) };
  // URLs, ports, refspecs such as HEAD:main and "Error: text" are text. Anything else is most likely a typo.
  if (/^[a-z]+$/.test(name) && /[A-Za-z"[*]/.test(reader.source[reader.at] ?? '')) {
    refuse(`There is no field "${name}". Use ${FIELD_NAMES.join(', ')}, or put the text in quotes.`);
  }
  reader.at = start;
  return undefined;
}

function readValues(reader: Reader, field: Field): Value[] {
  const bracketed = reader.take(/\[\s*/y) !== null;
  const values: Value[] = [];
  do {
    const phrase = reader.quoted();
    const text = phrase ?? reader.take(bracketed ? /[^\s,\]]+/y : /[^\s,]+/y)?.[0];
    if (!text) refuse(`"${field}:" needs a value straight after it${values.length ? ' and after each comma' : ''}.`);
    values.push(checkValue(field, { text, wildcard: phrase === undefined && text.includes('*') }));
  } while (reader.take(bracketed ? /\s*,\s*/y : /,/y));
  if (bracketed && !reader.take(/\s*\]/y)) refuse(`The list after "${field}:" needs commas and a closing bracket.`);
  if (values.length > MAX_VALUES) refuse(`A list can have at most ${MAX_VALUES} values.`);
  return values;
}

function checkValue(field: Field, value: Value): Value {
  const allowed = fieldInfo(field).values;
  const caseless = allowed || field === 'user' || field === 'team' || field === 'agent';
  const text = caseless ? value.text.toLowerCase() : value.text;
  if (allowed && !allowed.includes(text)) refuse(`"${field}:" takes ${allowed.join(', ')}, not "${value.text}".`);
  return { ...value, text };
}

function quote(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

export function formatValue({ text, wildcard }: Value): string {
  return /^["[]|[\s,]/.test(text) || (!wildcard && text.includes('*')) ? quote(text) : text;
}

function formatTerm(term: Term): string {
  const sign = term.negated ? '!' : '';
  if (term.field) return `${sign}${term.field}:${term.values.map(formatValue).join(',')}`;
  return sign + (/^!|[\s":]|^(OR|AND|NOT)$/.test(term.text) ? quote(term.text) : term.text);
}

export function formatQuery(terms: Term[]): string {
  return terms.map(formatTerm).join(' ');
}

/** The query for events that have exactly these values. */
export function queryFor(values: Partial<Record<Field, string | null>>): string {
  return Object.entries(values)
    .flatMap(([field, text]) => (text ? `${field}:${formatValue({ text, wildcard: false })}` : []))
    .join(' ');
}

export function hasFilter(terms: Term[], field: Field, text: string): boolean {
  return terms.some((term) => term.field === field && !term.negated && term.values.some((each) => each.text === text));
}

/** Adds a value to the field's list, or takes it out if it is there. */
export function toggleFilter(terms: Term[], field: Field, text: string, negated = false): Term[] {
  const isOwn = (term: Term): term is FieldTerm => term.field === field && term.negated === negated;
  const present = terms.some((term) => isOwn(term) && term.values.some((each) => each.text === text));
  const rest = terms.flatMap((term): Term[] => {
    if (term.field !== field) return [term];
    const values = term.values.filter((each) => each.text !== text);
    return values.length > 0 ? [{ ...term, values }] : [];
  });
  if (present) return rest;
  const list = rest.find(isOwn);
  const added: Term = { field, negated, values: [...(list?.values ?? []), { text, wildcard: false }] };
  return list ? rest.map((term) => (term === list ? added : term)) : [...rest, added];
}
