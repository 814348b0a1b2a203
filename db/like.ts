/** A LIKE pattern for "contains this text", in which `%` and `_` mean only themselves. */
export function containsPattern(text: string): string {
  return `%${text.replace(/[\\%_]/g, '\\$&')}%`;
}
