import type { Role } from '@/core/access';
import { apiClient } from './api-client';
import { random } from './instance';
import { startServerProcess } from './server-process';
import { signInOverHttp, tokenOf } from './sign-in';

export type BuiltServer = Awaited<ReturnType<typeof startServer>>;

/** The environment of a first start with no admin, which prints the setup link. */
export const NO_ADMIN = { HANDRAIL_ADMIN_EMAIL: '', HANDRAIL_ADMIN_PASSWORD: '', HANDRAIL_ADMIN_TOKEN: '' };

/** The whole built server, with pages and `/client.tgz`. Run `npm run build` first. */
export async function startServer(env: Record<string, string> = {}, entry = 'dist/server/main.js') {
  const server = await startServerProcess([entry], env);

  function signedIn(email: string, password: string, cookie: string | undefined) {
    if (!cookie) throw new Error(`${email} could not sign in:\n${server.output()}`);
    return { email, password, cookie, api: apiClient(server.url, { cookie, origin: server.url }) };
  }

  /** Invites someone new, and accepts the invitation. */
  async function person(role: Role, { email = `${role}-${random(3)}@example.com`, teams = [] as string[] } = {}) {
    const { id, link } = (await server.api.post('/people', { addresses: email, role, teams })).body.invited[0];
    const password = random(12);
    const cookie = await signInOverHttp(server.url, 'link', { token: tokenOf(link), password });
    return { id: id as string, ...signedIn(email, password, cookie) };
  }

  /** The first admin, who also owns `server.api`'s token. */
  async function firstAdmin() {
    const { email, password } = server.admin;
    const cookie = await signInOverHttp(server.url, 'password', { email, password });
    return { id: (await server.api.get('/me')).body.id as string, ...signedIn(email, password, cookie) };
  }

  return { ...server, person, firstAdmin };
}
