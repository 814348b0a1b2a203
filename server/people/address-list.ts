import { parse } from 'csv-parse/sync';
import * as z from 'zod';
import { ROLES } from '@/core/access';
import { HandrailError, messageOf } from '@/core/errors';
import { requireUtf8 } from '../text-encoding';
import { emailSchema, nameSchema, slugSchema } from './schemas';

export const MAX_ADDRESSES = 5000;

const entrySchema = z.object({
  email: emailSchema,
  name: nameSchema.optional(),
  role: z.string().toLowerCase().pipe(z.enum(ROLES, `must be one of ${ROLES.join(', ')}`)).optional(),
  teams: z.array(slugSchema).default([]),
});
export type ListEntry = z.infer<typeof entrySchema>;

interface Row {
  line: number;
  fields: { email?: string; name?: string; role?: string; teams?: string[] };
}

/** Headings are compared without case, spaces or punctuation. Other columns are ignored. */
const HEADINGS = {
  email: /^((work|primary)?e?mail(address)?|address)$/,
  name: /^(full|display)?name$/,
  firstName: /^(first|given)name$/,
  lastName: /^((last|family)name|surname)$/,
  role: /^role$/,
  teams: /^teams?$/,
};

const normaliseHeading = (heading: string): string => heading.toLowerCase().replace(/[^a-z]/g, '');

/** `Name <address>` as mail programs write it, or else one word. */
const ADDRESS = /(?=[^\s,;|])(?:("[^"]{0,200}"|[^<>@;"]{0,200})\s?<([^<>]{0,300})>|[^\s,;|]+)/g;

function readPlainList(lines: string[]): Row[] {
  return lines.flatMap((text, index) =>
    [...text.matchAll(ADDRESS)].flatMap(([word, name, bracketed]) => {
      const email = (bracketed ?? word).replace(/^["']|["']$/g, '').replace(/^mailto:/i, '');
      return email ? [{ line: index + 1, fields: { email, name: name?.replaceAll('"', '').trim() || undefined } }] : [];
    }),
  );
}

function readTable(lines: string[], headerAt: number): Row[] {
  const delimiter = ['\t', ';', '|'].find((mark) => lines[headerAt]?.includes(mark)) ?? ',';
  const rows: Row[] = [];
  try {
    parse<Record<string, string>>(lines.slice(headerAt).join('\n'), {
      delimiter,
      columns: (headings: string[]) =>
        headings.map((text) => Object.entries(HEADINGS).find(([, form]) => form.test(normaliseHeading(text)))?.[0] ?? false),
      trim: true,
      relax_quotes: true,
      relax_column_count_less: true,
      skip_records_with_empty_values: true,
      skip_empty_lines: true,
      on_record: ({ email = '', name, firstName = '', lastName = '', role, teams = '' }, context) => {
        const fields = {
          email,
          name: name || `${firstName} ${lastName}`.trim() || undefined,
          role: role || undefined,
          teams: teams.split(/[\s,;|]+/).filter(Boolean),
        };
        rows.push({ line: headerAt + context.lines, fields });
        return null;
      },
    });
  } catch (error) {
    throw new HandrailError('invalid', `The list is not valid CSV: ${messageOf(error)}`, { cause: error });
  }
  return rows;
}

function readRows(text: string): Row[] {
  // Excel may put its choice of separator on a line of its own.
  const lines = text.replace(/^\uFEFF?(sep=.)?/i, '').normalize().split(/\r\n?|\n/);
  const first = lines.findIndex((line) => /[^\s,;|"]/.test(line));
  const header = lines[first] ?? '';
  const isTable = !header.includes('@') && header.split(/[,;|\t]/).some((cell) => HEADINGS.email.test(normaliseHeading(cell)));
  return isTable ? readTable(lines, first) : readPlainList(lines);
}

/**
 * Reads addresses as people paste or export them: separated by lines, commas, semicolons or spaces, or as CSV with
 * an `email` heading. Any fault refuses the whole list, naming its lines. Of repeated addresses the first counts.
 */
export function parseAddressList(text: string): ListEntry[] {
  const rows = readRows(requireUtf8(text, 'The list'));
  if (rows.length === 0) throw new HandrailError('invalid', 'The list has no addresses.');
  if (rows.length > MAX_ADDRESSES) {
    throw new HandrailError('too-large', `The list has ${rows.length} entries, and the limit is ${MAX_ADDRESSES}. Split it.`);
  }
  const entries = new Map<string, ListEntry>();
  const faults: { line: number; message: string }[] = [];
  for (const { line, fields } of rows) {
    const { data, error } = entrySchema.safeParse(fields, { reportInput: true });
    if (data && !entries.has(data.email)) entries.set(data.email, data);
    for (const { input, message } of error?.issues ?? []) {
      faults.push({ line, message: `"${String(input).slice(0, 60)}" ${message}` });
    }
  }
  if (faults.length === 0) return [...entries.values()];
  const shown = faults.slice(0, 3).map(({ line, message }) => `Line ${line}: ${message}.`);
  const more = faults.length > 3 ? [`${faults.length - 3} more.`] : [];
  const hint = 'Nobody was invited. Columns need a heading row, such as "email,name,role,teams".';
  throw new HandrailError('invalid', [...shown, ...more, hint].join(' '), { details: faults.slice(0, 100) });
}
