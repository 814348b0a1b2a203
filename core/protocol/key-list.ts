import * as z from 'zod';
import { HandrailError } from '@/core/errors';
import { keyFingerprint, type PublicKey, publicKeySchema, verifyDocument } from './signature';

export const keyListSchema = z.object({
  format: z.literal(1),
  org: z.string(),
  /** Rises with each key list of one epoch. */
  version: z.int().positive(),
  /** A higher epoch resets every counter: it recovers from a restored database or a stolen signing key. */
  epoch: z.int().positive(),
  root: publicKeySchema,
  signingKeys: z.array(publicKeySchema).min(1),
});
export type KeyList = z.infer<typeof keyListSchema>;

/** One key list, signed by its own root and, where the root changes, by the previous root too. */
export const signedKeyListSchema = z.object({
  root: publicKeySchema,
  signed: z.string(),
  signedByPreviousRoot: z.string().optional(),
});
export type SignedKeyList = z.infer<typeof signedKeyListSchema>;

export const MAX_KEY_CHAIN = 100;

/** Every list that brought in a root, oldest first, and then the current list. */
export const keyChainSchema = z.array(signedKeyListSchema).min(1).max(MAX_KEY_CHAIN);
export type KeyChain = z.infer<typeof keyChainSchema>;

/** Walks from the pinned root to the newest list. The caller still refuses one older than the list it holds. */
export async function verifyKeyChain(chain: KeyChain, rootFingerprint: string): Promise<KeyList> {
  const start = chain.findIndex((link) => keyFingerprint(link.root) === rootFingerprint);
  let list: KeyList | undefined;
  for (const link of start < 0 ? [] : chain.slice(start)) {
    const next = await readKeyList(link.signed, link.root);
    if (next.root.x !== link.root.x) throw new HandrailError('untrusted', 'A key list names another root.');
    if (list && list.root.x !== next.root.x) {
      const handover = await readKeyList(link.signedByPreviousRoot ?? '', list.root);
      if (handover.root.x !== next.root.x) {
        throw new HandrailError('untrusted', 'The previous root did not hand over to this one.');
      }
    }
    list = next;
  }
  if (!list) throw new HandrailError('untrusted', 'The keys do not lead back to the pinned root key.');
  return list;
}

async function readKeyList(jws: string, root: PublicKey): Promise<KeyList> {
  const parsed = keyListSchema.safeParse(await verifyDocument('key-list', jws, [root]));
  if (!parsed.success) throw new HandrailError('untrusted', `The key list is malformed: ${parsed.error.message}`);
  return parsed.data;
}
