const HERE = 'http://handrail.invalid';

/** Where to go after signing in: the given path if it stays on this server, else the home page. */
export function returnPath(given: unknown): string {
  if (typeof given !== 'string' || !given.startsWith('/') || !URL.canParse(given, HERE)) return '/';
  const { origin, pathname, search } = new URL(given, HERE);
  return origin === HERE && !pathname.startsWith('//') ? pathname + search : '/';
}
