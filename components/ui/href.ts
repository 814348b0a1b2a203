/** A path with a query, leaving out empty values. */
export function hrefWith(path: string, query: Record<string, unknown>): string {
  const filled = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return filled.length > 0 ? `${path}?${new URLSearchParams(filled)}` : path;
}
