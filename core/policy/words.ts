import { EFFECT_KINDS, type EffectKind } from '@/core/effects/effect';
import { OPERATIONS, PATH_CLASSES, TRAITS } from '@/core/effects/vocabulary';

/** The values that a field takes and what each means, if it takes only those of a fixed list. */
export function wordsFor(field: string, kinds: readonly EffectKind[] = []): Record<string, string> | undefined {
  if (field === 'class') return PATH_CLASSES;
  if (field === 'trait') return TRAITS;
  if (field !== 'operation') return undefined;
  return Object.assign({}, ...(kinds.length > 0 ? kinds : EFFECT_KINDS).map((kind) => OPERATIONS[kind]));
}
