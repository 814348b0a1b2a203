import type { KeyChain } from '@/core/protocol/key-list';
import type { DocumentType } from '@/core/protocol/signature';
import type { Db } from '@/db/client';
import { currentSigner } from './store';

/** Signs a record that must outlast its key, and gives the chain that leads to that key, to be stored beside it. */
export async function sign(
  tx: Db,
  type: Exclude<DocumentType, 'key-list' | 'bundle'>,
  payload: unknown,
): Promise<{ jws: string; keys: KeyChain }> {
  const signer = await currentSigner(tx);
  return { jws: await signer.sign(type, payload), keys: signer.chain };
}
