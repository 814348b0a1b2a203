import type * as z from 'zod';
import { HandrailError, isHandrailError } from '@/core/errors';
import { type SignedKeyList, verifyKeyChain } from '@/core/protocol/key-list';
import { type DocumentType, type PublicKey, verifyDocument } from '@/core/protocol/signature';

function untrustedAsNothing(error: unknown): undefined {
  if (isHandrailError(error) && error.code === 'untrusted') return undefined;
  throw error;
}

/** Every signing key that a pinned root ever vouched for, directly or through a later root. */
export async function trustedKeys(history: SignedKeyList[], roots: string[]): Promise<PublicKey[]> {
  const keys: PublicKey[] = [];
  for (const root of roots) {
    for (let length = 1; length <= history.length; length++) {
      const list = await verifyKeyChain(history.slice(0, length), root).catch(untrustedAsNothing);
      keys.push(...(list?.signingKeys ?? []));
    }
  }
  if (keys.length === 0) {
    throw new HandrailError(
      'untrusted',
      'Nothing here was signed under that root key. Is it the right organisation’s?',
    );
  }
  return keys;
}

/** The payload, or undefined unless a trusted key signed it. */
export async function openSigned<T>(
  type: DocumentType,
  schema: z.ZodType<T>,
  jws: string,
  keys: PublicKey[],
): Promise<T | undefined> {
  return schema.safeParse(await verifyDocument(type, jws, keys).catch(untrustedAsNothing)).data;
}
