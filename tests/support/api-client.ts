export interface Answer {
  status: number;
  /** Parsed when it is JSON, else the text. */
  body: any;
  headers: Headers;
}

export type Api = ReturnType<typeof apiClient>;

/** Calls `/api/v1` with a token or device credential, with headers such as a cookie, or as nobody. */
export function apiClient(url: string, auth: string | Record<string, string> = {}) {
  const headers = typeof auth === 'string' ? { authorization: `Bearer ${auth}` } : auth;
  const send = async (method: string, path: string, body?: unknown): Promise<Answer> => {
    const response = await fetch(url + (path.startsWith('/api/') ? path : `/api/v1${path}`), {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return { status: response.status, body: isJson ? JSON.parse(text) : text, headers: response.headers };
  };
  return {
    send,
    get: (path: string) => send('GET', path),
    post: (path: string, body: unknown = {}) => send('POST', path, body),
    put: (path: string, body: unknown = {}) => send('PUT', path, body),
    patch: (path: string, body: unknown = {}) => send('PATCH', path, body),
    delete: (path: string, body?: unknown) => send('DELETE', path, body),
  };
}
