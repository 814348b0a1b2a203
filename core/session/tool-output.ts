import { findSecrets, mergeMatches, type SecretMatch } from '@/core/secrets/detect';
import { redactMatches } from '@/core/secrets/redact';
import { findInSearchResults } from '@/core/secrets/search-results';

/** Images, audio and PDFs arrive in base64, and one changed character would break them. */
function isMedia(key: string, owner: object): boolean {
  const isBlock = 'mimeType' in owner || 'media_type' in owner;
  return key === 'base64' || key === 'blob' || (key === 'data' && isBlock);
}

/** Rebuilds a tool's output with each text changed. `name` is the field that holds the text. */
function mapTexts(value: unknown, change: (text: string, name: string) => string, name = ''): unknown {
  if (typeof value === 'string') return change(value, name);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, name));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, isMedia(key, value) ? item : mapTexts(item, change, key)]),
  );
}

/** All the text in a tool's output, whatever its shape. */
export function textOf(output: unknown): string {
  const texts: string[] = [];
  mapTexts(output, (text) => {
    texts.push(text);
    return text;
  });
  return texts.join('\n');
}

/** A short field is judged with its name, as it would be in JSON text. */
function findInField(text: string, name: string): SecretMatch[] {
  const lead = name && text.length < 512 && !/\s/.test(text) ? `"${name}": "` : '';
  const found = findSecrets(lead + text)
    .map(({ format, start, end }) => ({ format, start: Math.max(0, start - lead.length), end: end - lead.length }))
    .filter(({ end }) => end > 0);
  return mergeMatches([...found, ...findInSearchResults(text)]);
}

/** The output in its own shape without its credentials, and the format of each one that was replaced. */
export function redactOutput(output: unknown): { output: unknown; formats: string[] } {
  const formats: string[] = [];
  const redacted = mapTexts(output, (text, name) => {
    const matches = findInField(text, name);
    for (const { format } of matches) formats.push(format);
    return redactMatches(text, matches);
  });
  return { output: redacted, formats };
}
