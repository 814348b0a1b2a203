import { CompactSign } from 'jose/jws/compact/sign';
import { compactVerify } from 'jose/jws/compact/verify';
import * as z from 'zod';
import { HandrailError } from '@/core/errors';
import { sha256Hex } from './digest';

const ALGORITHM = 'EdDSA';

export const publicKeySchema = z.object({ kty: z.literal('OKP'), crv: z.literal('Ed25519'), x: z.string() });
export type PublicKey = z.infer<typeof publicKeySchema>;
export type PrivateKey = PublicKey & { d: string };

/** Signed into the header, so that one kind of document can never stand in for another. */
export type DocumentType = 'key-list' | 'bundle' | 'checkpoint' | 'removal' | 'export';

export function keyFingerprint(key: PublicKey): string {
  return sha256Hex(key.x).slice(0, 32);
}

export function signDocument(type: DocumentType, payload: unknown, key: PrivateKey): Promise<string> {
  return new CompactSign(new TextEncoder().encode(JSON.stringify(payload)))
    .setProtectedHeader({ alg: ALGORITHM, typ: `handrail-${type}`, kid: keyFingerprint(key) })
    .sign(key);
}

/** Returns the payload once one of `keys` has signed it. What the payload says is the caller's to check. */
export async function verifyDocument(type: DocumentType, jws: string, keys: PublicKey[]): Promise<unknown> {
  try {
    const { payload } = await compactVerify(
      jws,
      (header) => {
        const key = keys.find((each) => keyFingerprint(each) === header.kid);
        if (!key || header.typ !== `handrail-${type}`) throw new Error('No trusted key signed it as this type.');
        return key;
      },
      { algorithms: [ALGORITHM] },
    );
    return JSON.parse(new TextDecoder().decode(payload));
  } catch (cause) {
    throw new HandrailError('untrusted', `The ${type} has no valid signature from a trusted key.`, { cause });
  }
}
