import { credentialKind } from './credential-names';
import type { SecretMatch } from './match';

const ENV_LINE =
  /\.env(?:\.(?!example|sample|template|dist)[\w.]{1,30})?[:-](?:\d{1,6}[:-])?(?:export )?(\w{2,60})=["']?([^\s"'$<]{4}[^\n"']{0,512})/dg;
const KEY_LINE = /(?:\.key|id_(?:rsa|dsa|ecdsa|ed25519))[:-](?:\d{1,6}[:-])?([A-Za-z0-9+/]{20,128}={0,2})$/dgm;

/** Lines that a search printed from `.env` and key files. There even a weak password or a single line is a secret. */
export function findInSearchResults(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  for (const { 1: name = '', indices } of text.matchAll(ENV_LINE)) {
    const [start, end] = indices?.[2] ?? [0, 0];
    if (credentialKind(name) && !text.startsWith('[REDACTED', start)) found.push({ format: 'env-value', start, end });
  }
  for (const { indices } of text.matchAll(KEY_LINE)) {
    const [start, end] = indices?.[1] ?? [0, 0];
    found.push({ format: 'private-key', start, end });
  }
  return found;
}
