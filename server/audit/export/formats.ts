import { stringify } from 'csv-stringify/sync';
import type { ExportFormat } from '@/core/audit/answers';
import type { StoredEvent } from '@/core/audit/stored-event';
import { toOcsf } from './ocsf';

const CSV_COLUMNS = [
  'time',
  'id',
  'kind',
  'verdict',
  'severity',
  'ruleId',
  'text',
  'owner',
  'teams',
  'hostname',
  'deviceId',
  'repo',
  'branch',
  'folder',
  'agent',
  'tool',
  'session',
  'rules',
  'flags',
  'dropped',
  'policyVersion',
  'clientVersion',
  'receivedAt',
  'seq',
  'hash',
] as const satisfies readonly (keyof StoredEvent)[];

export interface Format {
  contentType: string;
  extension: string;
  header: string;
  /** One event, without its proof or line ending. */
  render(event: StoredEvent): string;
  /** The finished line. */
  withProof(content: string, proof: string): string;
}

/**
 * The places besides a cell's first character where a formula could start. Spreadsheets can trim a cell. Excel splits at
 * semicolons where the comma is the decimal sign, and then sees no quotes around a cell that holds one or a line break.
 */
const LATER_FORMULA = /^(?=\s+[=+@-])|(?<=[;\r\n])(?="*[=+@-])/g;

function defuse(text: string): string {
  return text.replace(LATER_FORMULA, "'");
}

/** `inert` keeps a spreadsheet from running any of it. */
export function csvLine(cells: readonly unknown[], { inert = false } = {}): string {
  const cast = inert ? { string: defuse, object: (value: object) => defuse(JSON.stringify(value)) } : {};
  // Quoted, whichever of these the reader takes for the end of a cell or a row.
  return stringify([cells], { eof: false, cast, escape_formulas: inert, quoted_match: /[\r\n\t;]/ });
}

/** JSON leaves these characters as they are, and some readers of lines take them for line breaks. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x85\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Puts the proof last in the innermost object that the line ends with. */
function jsonLines(extension: string, closing: string, record: (event: StoredEvent) => object): Format {
  return {
    contentType: 'application/x-ndjson',
    extension,
    header: '',
    render: (event) => jsonLine(record(event)),
    withProof: (content, proof) => `${content.slice(0, -closing.length)},"proof":"${proof}"${closing}\n`,
  };
}

export const FORMATS: Record<ExportFormat, Format> = {
  csv: {
    contentType: 'text/csv; charset=utf-8',
    extension: 'csv',
    // Without the byte order mark, Excel reads UTF-8 as a legacy code page.
    header: `\uFEFF${[...CSV_COLUMNS, 'erasedAt', 'proof'].join(',')}\r\n`,
    render: (event) =>
      csvLine([...CSV_COLUMNS.map((key) => [event[key]].flat().join(' ')), event.erasure?.at], { inert: true }),
    withProof: (content, proof) => `${content},${proof}\r\n`,
  },
  jsonl: jsonLines('jsonl', '}', (event) => event),
  ocsf: jsonLines('ocsf.jsonl', '}}', toOcsf),
};
