import { createHash } from 'node:crypto';
import * as z from 'zod';

/** Signed, and carried by an export's last row, so that every line of the file is still an event. */
export const exportSealSchema = z.object({
  rows: z.int(),
  /** SHA-256 over the header and every row, without their proofs. */
  digest: z.string(),
  q: z.string(),
  from: z.string().nullable(),
  to: z.string().nullable(),
  by: z.string(),
  at: z.string(),
  /** The newest checkpoint at the time, as signed. */
  checkpoint: z.string(),
});
export type ExportSeal = z.infer<typeof exportSealSchema>;

/** Only says which row changed. The seal's digest is what cannot be forged. */
export function rowProof(number: number, content: string): string {
  return `${number}_${createHash('sha256').update(`${number} ${content}`).digest('hex').slice(0, 12)}`;
}
