import type { EffectKind } from '@/core/effects/effect';
import { groupsOf, listOf } from '../condition';
import type { Condition } from '../schema';
import { FIELD_WORDS, WORDED_FIELDS, type WordedField } from '../sentence';

/** One line of the rule builder. Lines on the same field must all hold. */
export interface ConditionRow {
  field: WordedField;
  patterns: string[];
}

/** The fields that each kind of effect has, the most telling first. */
const FIELDS_BY_KIND: Record<EffectKind, WordedField[]> = {
  run: ['program', 'args', 'subcommand', 'flags', 'trait'],
  read: ['path', 'class', 'operation', 'program', 'trait'],
  write: ['path', 'content', 'class', 'branch', 'operation', 'program', 'trait'],
  delete: ['path', 'class', 'branch', 'operation', 'program', 'trait'],
  network: ['host', 'operation', 'program', 'content'],
  git: ['operation', 'branch', 'trait', 'subcommand', 'flags'],
  data: ['operation', 'program'],
  system: ['operation', 'program'],
  secret: ['format', 'operation'],
  mcp: ['server', 'tool', 'args', 'content'],
  unknown: ['operation'],
};

export function fieldsFor(effect: Condition['effect']): WordedField[] {
  const kinds = listOf(effect);
  return kinds.length === 0 ? WORDED_FIELDS : [...new Set(kinds.flatMap((kind) => FIELDS_BY_KIND[kind]))];
}

/** Whether a field can go on one more line. */
export function isFree(field: WordedField, rows: ConditionRow[]): boolean {
  return FIELD_WORDS[field].several === true || !rows.some((row) => row.field === field);
}

export function rowsOf({ effect: _effect, ...fields }: Condition): ConditionRow[] {
  return Object.entries(fields).flatMap(([field, patterns]) =>
    patterns === undefined ? [] : groupsOf(patterns).map((group) => ({ field: field as WordedField, patterns: group })),
  );
}

export function oneOrList<T>(items: T[]): T | T[] {
  return items.length === 1 ? (items[0] as T) : items;
}

export function conditionOf(effect: Condition['effect'], rows: ConditionRow[]): Condition {
  const fields = [...new Set(rows.map(({ field }) => field))].map((field) => {
    const groups = rows.filter((row) => row.field === field).map(({ patterns }) => oneOrList(patterns));
    return [field, groups.length > 1 ? { all: groups } : groups[0]];
  });
  return { ...(effect && { effect }), ...Object.fromEntries(fields) };
}

/** Keeps the lines that still make sense, or else starts with an empty one on the kind's main field. */
export function withEffect(condition: Condition, effect: Condition['effect']): Condition {
  const fields = fieldsFor(effect);
  const kept = rowsOf(condition).filter(
    ({ field, patterns }) => patterns.length > 0 && field !== 'operation' && fields.includes(field),
  );
  return conditionOf(effect, kept.length > 0 ? kept : [{ field: fields[0] as WordedField, patterns: [] }]);
}
