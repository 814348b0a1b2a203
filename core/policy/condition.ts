import type { Effect } from '@/core/effects/effect';
import { anyTest, compileGlob, isLiteral, type TextTest } from './glob';
import { compilePathGlob } from './path-glob';
import { compileRegex } from './regex';
import type { Condition, Patterns } from './schema';

export type Field = keyof Condition;
export type EffectTest = (effect: Effect) => boolean;

/** The part of an effect that each field of a condition looks at. */
export const EFFECT_KEY = {
  effect: 'kind',
  program: 'program',
  class: 'classes',
  operation: 'operation',
  trait: 'traits',
  format: 'format',
  server: 'server',
  tool: 'tool',
  host: 'host',
  branch: 'branch',
  subcommand: 'subcommand',
  flags: 'flags',
  path: 'path',
  args: 'args',
  content: 'content',
} as const satisfies Record<Field, keyof Effect>;

/** Cheapest first, which is the order they are tested in. */
export const FIELDS = Object.keys(EFFECT_KEY) as Field[];

const CASE_SENSITIVE: ReadonlySet<Field> = new Set(['effect', 'class', 'operation', 'trait', 'flags', 'branch']);

export function listOf<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** A field holds when each group has a pattern that matches. */
export function groupsOf(patterns: Patterns): string[][] {
  return typeof patterns === 'string' || Array.isArray(patterns) ? [listOf(patterns)] : patterns.all.map(listOf);
}

export function wordsOf(subcommand: string): string[] {
  return subcommand.trim().split(/\s+/);
}

export function compileGlobs(patterns: string[], ignoreCase: boolean): TextTest {
  const folded = ignoreCase ? patterns.map((pattern) => pattern.toLowerCase()) : patterns;
  const literals = new Set(folded.filter(isLiteral));
  const tests = folded.filter((pattern) => !isLiteral(pattern)).map(compileGlob);
  const test = anyTest(literals.size > 0 ? [(text: string) => literals.has(text), ...tests] : tests);
  return ignoreCase ? (text) => test(text.toLowerCase()) : test;
}

function compileSubcommand(pattern: string): EffectTest {
  const tests = wordsOf(pattern).map((word) => compileGlobs([word], true));
  return ({ subcommand = [] }) =>
    subcommand.length >= tests.length && tests.every((test, index) => test(subcommand[index] as string));
}

/** The value in `--context=prod` counts as an argument, just as it does in `--context prod`. */
export function attachedValues(args: string[]): string[] {
  return args.filter((arg) => arg.startsWith('-') && arg.includes('=')).map((arg) => arg.slice(arg.indexOf('=') + 1));
}

function compileArgs(patterns: string[]): EffectTest {
  const test = compileGlobs(patterns, true);
  return ({ args = [] }) => args.some(test) || attachedValues(args).some(test);
}

function compileGroup(field: Field, patterns: string[]): EffectTest {
  if (field === 'path') return anyTest<Effect>(patterns.map(compilePathGlob));
  if (field === 'subcommand') return anyTest(patterns.map(compileSubcommand));
  if (field === 'args') return compileArgs(patterns);
  const test =
    field === 'content' ? anyTest(patterns.map(compileRegex)) : compileGlobs(patterns, !CASE_SENSITIVE.has(field));
  const key = EFFECT_KEY[field];
  return (effect) => {
    const value = effect[key];
    if (value === undefined) return false;
    return typeof value === 'string' ? test(value) : value.some(test);
  };
}

/** Nothing is compiled until an effect gets as far as this condition: most never are in a one-shot process. */
export function compileCondition(condition: Condition): EffectTest {
  let tests: EffectTest[] | undefined;
  return (effect) => {
    tests ??= FIELDS.flatMap((field) => {
      const patterns = condition[field];
      return patterns === undefined ? [] : groupsOf(patterns).map((group) => compileGroup(field, group));
    });
    for (const test of tests) if (!test(effect)) return false;
    return true;
  };
}
