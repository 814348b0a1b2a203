import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The repository that holds a folder, or else the folder. Home is never the project of a folder inside it. */
export function projectRootOf(folder: string, home: string): string {
  const start = existsSync(folder) ? realpathSync(folder) : folder;
  for (let at = start; at !== home && at !== dirname(at); at = dirname(at)) {
    if (existsSync(join(at, '.git'))) return at;
  }
  return start;
}
