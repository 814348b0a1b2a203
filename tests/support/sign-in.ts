const cookiesOf = (response: Response) => response.headers.getSetCookie().map((line) => line.split(';')[0]!);

/** Signs in over plain HTTP as a browser would, and returns the session cookie as `name=value`, if one was given. */
export async function signInOverHttp(url: string, provider: 'password' | 'link', fields: Record<string, string>) {
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const response = await fetch(`${url}/api/auth/callback/${provider}`, {
    method: 'POST',
    redirect: 'manual',
    headers: { cookie: cookiesOf(csrf).join('; ') },
    body: new URLSearchParams({ ...fields, csrfToken: (await csrf.json()).csrfToken }),
  });
  return cookiesOf(response).find((cookie) => cookie.includes('handrail.session='));
}

export const tokenOf = (link: string) => new URL(link).searchParams.get('token')!;
