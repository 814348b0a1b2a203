import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

let all: string[] | undefined;

/** Walks into linked packages, but not into this project's own workspace. */
function listed() {
  all ??= readdirSync('node_modules')
    .filter((name) => !name.startsWith('.') && !name.includes('handrail'))
    .flatMap((name) => readdirSync(realpathSync(join('node_modules', name)), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.path, entry.name))
    .sort();
  return all;
}

/** Real text that nobody wrote for our tests: up to `count` installed files, spread evenly over those that match. */
export function dependencyFiles(name: RegExp, count = Number.POSITIVE_INFINITY, maxLength = 100_000) {
  const paths = listed().filter((path) => name.test(path));
  const length = Math.min(count, paths.length);
  return Array.from({ length }, (_, at) => paths[Math.floor((at * paths.length) / length)]!).map((path) => ({
    path,
    text: readFileSync(path, 'utf8').slice(0, maxLength),
  }));
}
