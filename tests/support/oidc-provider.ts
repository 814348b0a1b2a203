import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { freePort, random } from './instance';

/** A certified OpenID provider on loopback. Its page asks for an account name, which is a key of `accounts`. */
export async function startProvider(handrailUrl: string, accounts: Record<string, object> = {}) {
  const port = await freePort();
  const [issuer, clientId, clientSecret] = [`http://127.0.0.1:${port}`, 'handrail', random()];
  const provider = new Provider(issuer, {
    clients: [
      { client_id: clientId, client_secret: clientSecret, redirect_uris: [`${handrailUrl}/api/auth/callback/oidc`] },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['name', 'groups'] },
    cookies: { keys: [random()] },
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });
  const serveProtocol = provider.callback();

  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, issuer);
    if (!url.pathname.startsWith('/interaction/')) return serveProtocol(request, response);
    const accountId = url.searchParams.get('account');
    if (!accountId) {
      return response
        .setHeader('content-type', 'text/html')
        .end('<form><input name="account" aria-label="Account"></form>');
    }
    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, clientId, clientSecret, stop: () => server.close().closeAllConnections() };
}
