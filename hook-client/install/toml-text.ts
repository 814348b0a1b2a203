import { parse, TomlError } from 'smol-toml';
import { HandrailError } from '@/core/errors';
import { isRecord } from '@/core/policy/understood';
import { TOML_MARK } from './marker';

/** Throws with the line and cause. A missing file counts as one with no settings. */
export function parseToml(text: string | undefined): Record<string, unknown> {
  try {
    return parse((text ?? '').replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
    throw new HandrailError('invalid', `line ${error.line}, column ${error.column}: ${cause}`, { cause: error });
  }
}

/** JSON's strings, numbers and booleans are TOML's too. */
export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${key} = ${inlineToml(field)}`);
  return `{ ${fields.join(', ')} }`;
}

export interface TomlTable {
  header: string;
  values: Record<string, unknown>;
}

/**
 * Takes out the lines and tables that carry the mark, and the tables with the given headers. Each table
 * is marked by itself, because Codex rewrites the file and may put tables of its own between them.
 */
export function withoutMarked(text: string, headers: string[] = []): string {
  const kept: string[] = [];
  let inOurs = false;
  for (const line of text.split(/(?<=\n|^\uFEFF)/)) {
    const content = line.trim();
    const marked = content.endsWith(TOML_MARK);
    if (content.startsWith('[')) {
      inOurs = marked || headers.includes(content);
      if (inOurs && /^\r?\n$/.test(kept.at(-1) ?? '')) kept.pop();
    }
    const isSetting = content !== '' && !content.startsWith('#');
    if (!marked && !(inOurs && isSetting)) kept.push(line);
  }
  return kept.join('');
}

/** Replaces what is marked with `tables`, and with top-level `values`, which TOML wants before any table. */
export function withMarked(text: string, tables: TomlTable[], values: Record<string, unknown> = {}): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const linesOf = (fields: Record<string, unknown>, end = ''): string[] =>
    Object.entries(fields).map(([key, value]) => `${key} = ${inlineToml(value)}${end}${newline}`);
  const replaced = tables.map(({ header }) => header).filter((header) => !header.startsWith('[['));
  const [, mark = '', theirs = ''] = /^(\uFEFF?)(.*)$/s.exec(withoutMarked(text, replaced)) ?? [];
  const lastBreak = tables.length > 0 && /[^\n]$/.test(theirs) ? newline : '';
  const ours = tables.flatMap((table) => [
    `${newline}${table.header} ${TOML_MARK}${newline}`,
    ...linesOf(table.values),
  ]);
  const result = [mark, ...linesOf(values, ` ${TOML_MARK}`), theirs, lastBreak, ...ours].join('');
  try {
    parseToml(result);
  } catch (cause) {
    throw new HandrailError('invalid', 'its hooks are in an inline table, to which nothing can be added', { cause });
  }
  return result;
}
