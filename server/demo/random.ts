export interface Random {
  /** An integer from 0 up to, but not including, `limit`. */
  below(limit: number): number;
  /** The same, with low numbers far more likely, as in Zipf's law. */
  rank(limit: number): number;
  pick<T>(items: readonly T[]): T;
  skewed<T>(items: readonly T[]): T;
}

/** Repeatable randomness (mulberry32) for generated data. Not for secrets. */
export function seededRandom(seed: number): Random {
  let state = seed;
  const next = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit: number): number => Math.floor(next() * limit);
  const rank = (limit: number): number => Math.floor((limit + 1) ** next()) - 1;
  return {
    below,
    rank,
    pick: <T>(items: readonly T[]): T => items[below(items.length)] as T,
    skewed: <T>(items: readonly T[]): T => items[rank(items.length)] as T,
  };
}
