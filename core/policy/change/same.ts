import { canonicalJson } from '@/core/protocol/digest';

/** Equal as data, whatever the order of keys. */
export function same(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b) || canonicalJson(a) === canonicalJson(b);
}
