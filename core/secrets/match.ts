export interface SecretMatch {
  /** What kind of credential it is, such as `github-token`. */
  format: string;
  start: number;
  end: number;
}

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
