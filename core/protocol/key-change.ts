import { exportJWK } from 'jose/key/export';
import { generateKeyPair } from 'jose/key/generate/keypair';
import * as z from 'zod';
import { HandrailError } from '@/core/errors';
import { keyListSchema } from './key-list';
import { keyFingerprint, type PrivateKey, type PublicKey, publicKeySchema, signDocument } from './signature';

export const KEY_CHANGES = ['rotate-signing', 'rotate-root', 'new-epoch'] as const;
export type KeyChange = (typeof KEY_CHANGES)[number];

/** The next key list on its way to the root keys that must sign it, wherever they are kept. */
export const keyProposalSchema = z.object({
  list: keyListSchema,
  /** The root in force. It differs from the list's when the root is being replaced. */
  currentRoot: publicKeySchema,
  /** The signed list, by the fingerprint of the root that signed it. */
  signatures: z.record(z.string(), z.string().max(10_000)),
});
export type KeyProposal = z.infer<typeof keyProposalSchema>;

export const privateKeySchema = publicKeySchema.extend({ d: z.string() });

export async function generateKey(): Promise<PrivateKey> {
  const { privateKey } = await generateKeyPair('EdDSA', { extractable: true });
  return privateKeySchema.parse(await exportJWK(privateKey));
}

export function publicPart({ kty, crv, x }: PublicKey): PublicKey {
  return { kty, crv, x };
}

/** The fingerprints of the roots that have yet to sign. */
export function missingSigners({ list, currentRoot, signatures }: KeyProposal): string[] {
  return [...new Set([currentRoot, list.root].map(keyFingerprint))].filter((root) => !signatures[root]);
}

/** Runs where the root is kept: on the server, in an admin's browser, or on a machine with no network. */
export async function signProposal(proposal: KeyProposal, root: PrivateKey): Promise<KeyProposal> {
  const fingerprint = keyFingerprint(root);
  if (root.x !== proposal.currentRoot.x && root.x !== proposal.list.root.x) {
    const wanted = keyFingerprint(proposal.currentRoot);
    throw new HandrailError('invalid', `That is the key ${fingerprint}, but the root key in force is ${wanted}.`);
  }
  const signed = await signDocument('key-list', proposal.list, root).catch((cause: unknown) => {
    throw new HandrailError('invalid', `The root key ${fingerprint} is damaged: it cannot sign.`, { cause });
  });
  return { ...proposal, signatures: { ...proposal.signatures, [fingerprint]: signed } };
}

export function formatKeyFile(document: PublicKey | KeyProposal): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}

export function parseRootKeyFile(text: string): PrivateKey {
  return parseKeyFile(text, privateKeySchema, 'root key');
}

/** The whole key, or only its public half. */
export function parseNewRootFile(text: string): PrivateKey | PublicKey {
  return parseKeyFile(text, publicKeySchema.extend({ d: z.string().optional() }), 'root key');
}

export function parseProposalFile(text: string): KeyProposal {
  return parseKeyFile(text, keyProposalSchema, 'key change');
}

function parseKeyFile<T>(text: string, schema: z.ZodType<T>, what: string): T {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    // The parser's own message quotes the text, which may be a private key.
    throw new HandrailError('invalid', `That is not a ${what} file: it is not whole JSON in UTF-8.`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const fields = parsed.error.issues.map((issue) => issue.path.join('.') || 'the whole object').join(', ');
  throw new HandrailError('invalid', `That is not a ${what} file. Missing or wrong: ${fields}.`);
}
