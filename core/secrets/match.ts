export interface SecretMatch {
  /** What kind of credential it is, such as `github-token`. */
  format: string;
  start: number;
  end: number;
}
