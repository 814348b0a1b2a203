import * as z from 'zod';
import { offerChoices } from './choices';
import { errorAt, type Path, type Problem } from './problem';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** Words the issues that zod can only explain while it has the schema and the input at hand. */
function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return `"${String(issue.path?.at(-1))}" is required.`;
  switch (issue.code) {
    case 'invalid_type':
      return `Expected ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return `${JSON.stringify(issue.input)} is not allowed here.${offerChoices(String(issue.input), issue.values.map(String))}`;
    case 'too_small':
      return issue.origin in UNITS && issue.minimum === 1 ? 'This cannot be empty.' : `The least is ${issue.minimum}.`;
    case 'too_big':
      return `The limit is ${issue.maximum}${UNITS[issue.origin] ?? ''}.`;
    case 'unrecognized_keys': {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return JSON.stringify(issue.keys.map((key) => `Unknown key "${key}".${offerChoices(key, known)}`));
    }
    default:
      return undefined;
  }
}

/** The types that were expected, if the value is of none of them. */
function expectedTypes(issues: Issue[]): string[] | undefined {
  const [issue] = issues;
  if (!issue || issue.path.length > 0) return undefined;
  if (issue.code === 'invalid_type') return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code !== 'invalid_union') return undefined;
  const branches = issue.errors.map(expectedTypes);
  return branches.every(Boolean) ? (branches.flat() as string[]) : undefined;
}

function problemsOf(issue: Issue, base: Path): Problem[] {
  const path = [...base, ...(issue.path as Path)];
  if (issue.code === 'unrecognized_keys') {
    const messages = JSON.parse(issue.message) as string[];
    return issue.keys.map((key, at) => errorAt([...path, key], messages[at] as string));
  }
  if (issue.code !== 'invalid_union') return [errorAt(path, issue.message)];
  // The branch that the author meant is the one whose type fits, and of those the one that got furthest.
  const fitting = issue.errors.filter((issues) => !expectedTypes(issues));
  const meant = fitting.find(([first]) => first?.path.length) ?? fitting[0];
  if (meant) return meant.flatMap((inner) => problemsOf(inner, path));
  if (issue.message.endsWith('is required.')) return [errorAt(path, issue.message)];
  const types = [...new Set(issue.errors.flatMap((issues) => expectedTypes(issues) ?? []))].slice(0, 2);
  return [
    errorAt(path, `Expected ${types.join(' or ')}.${types[0] === 'text' ? ' Put a number or true in quotes.' : ''}`),
  ];
}

/** Parses with a schema, and says what is wrong in words for the person who wrote the value. */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown): { data?: T; problems: Problem[] } {
  const result = schema.safeParse(value, { error: wordIssue });
  if (result.success) return { data: result.data, problems: [] };
  return { problems: result.error.issues.flatMap((issue) => problemsOf(issue, [])) };
}
