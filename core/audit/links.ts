/** What the audit page keeps in its address. */
export interface SearchParams {
  q?: string;
  from?: string;
  to?: string;
}

/** Leaves out what is empty. */
export function queryString(params: object): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function searchLink(params: SearchParams): string {
  return `/audit${queryString(params)}`;
}
