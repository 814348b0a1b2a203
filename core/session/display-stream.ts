import { findSecrets } from '@/core/secrets/detect';
import { redactionMarker, redactMatches } from '@/core/secrets/redact';

/** What one chunk of a message leaves for the next. */
export interface StreamState {
  /** Text that is not shown yet, since only what follows can tell whether it begins a secret. */
  held: string;
  /** A private key has begun and not ended. Its lines are hidden as they come, so none of it is ever kept. */
  inKey: boolean;
}

export const STREAM_START: StreamState = { held: '', inKey: false };

const MAX_HELD = 8192;
const KEY_BEGINS = /BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY/;
const KEY_ENDS = /END [A-Z0-9 ]{0,30}PRIVATE KEY/;
const KEY_BODY = /[A-Za-z0-9+/]{32,}={0,2}|(?<=^[\s>"'+]{0,40})[A-Za-z0-9+/]{2,}={0,2}(?=[\s"',]*$)/g;
const KEY_HEADER = /^\s*(?:[\w-]+: .*)?\s*$/;
/** Lines whose value is yet to come: a Kubernetes or JSON variable, a wrapped assignment, a YAML block, a Terraform variable. */
const NAMES_LATER_LINE =
  /(?:key|secret|token|pass|pwd|credential|auth|_pat|_pw)[\w-]{0,24}(?:"?,?|["']?[ \t]?[:=](?:[ \t][|>][-+]?)?|" \{[^{}]{0,160})[ \t]?\r?\n$/i;
const NAMING_REACH = 260;

/** Where the text that cannot be judged yet begins: an unfinished line, and a line that names it. */
function holdFrom(text: string): number {
  const lineStart = text.lastIndexOf('\n') + 1;
  const namingLine = NAMES_LATER_LINE.exec(text.slice(Math.max(0, lineStart - NAMING_REACH), lineStart))?.[0] ?? '';
  // From the start of its line, so that no secret earlier in that line is cut in two.
  const from = namingLine ? text.lastIndexOf('\n', lineStart - namingLine.length) + 1 : lineStart;
  return text.length - from > MAX_HELD ? Math.max(from, text.lastIndexOf(' ') + 1, text.length - MAX_HELD) : from;
}

/** Redacts a message that arrives in chunks, wherever they are cut. */
export function redactChunk(
  state: StreamState,
  { delta, final }: { delta: string; final: boolean },
): { shown: string; formats: string[]; state: StreamState } {
  const text = state.held + delta;
  const cut = final ? text.length : holdFrom(text);
  const formats: string[] = [];
  let { inKey } = state;

  const lines = text.slice(0, cut).split(/(?<=\n)/);
  const withoutKeys = lines.map((line) => {
    if (KEY_BEGINS.test(line) || KEY_ENDS.test(line)) {
      inKey = !KEY_ENDS.test(line);
      return line;
    }
    if (!inKey) return line;
    const hidden = line.replace(KEY_BODY, redactionMarker('private-key'));
    if (hidden !== line) formats.push('private-key');
    else inKey = KEY_HEADER.test(line);
    return hidden;
  });

  const ready = withoutKeys.join('');
  const matches = findSecrets(ready);
  // A key with no markers is known by its first line alone.
  const last = matches.at(-1);
  inKey ||= last?.format === 'private-key' && last.end === ready.trimEnd().length && !ready.trimEnd().endsWith('-');
  return {
    shown: redactMatches(ready, matches),
    formats: [...formats, ...matches.map(({ format }) => format)],
    state: final ? STREAM_START : { held: text.slice(cut), inKey },
  };
}
