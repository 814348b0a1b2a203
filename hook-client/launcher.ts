import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomic } from './state/files';

/** A hash of each bundle, set by the build. V8 compares only a source's length with its cache's. */
declare const BUNDLE_HASHES: Record<'cli' | 'hook' | 'daemon', string>;

interface Entry {
  main(args: string[]): Promise<void>;
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function saveCache(path: string, script: Script): void {
  try {
    writeAtomic(path, script.createCachedData(), 0o644);
  } catch {
    // A read-only install works without a cache, only slower.
  }
}

/** Compiling a bundle takes longer than judging a call, so its bytecode is kept from the first run. */
function load(name: keyof typeof BUNDLE_HASHES): Entry {
  const filename = join(__dirname, `${name}.cjs`);
  const cachePath = join(__dirname, 'cache', `${name}-${BUNDLE_HASHES[name]}-${process.version}-${process.arch}`);
  const cachedData = readCache(cachePath);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => saveCache(cachePath, script));
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require, __dirname);
  return bundle.exports as Entry;
}

const [command, ...rest] = process.argv.slice(2);
const wantsHelp = rest.includes('--help') || rest.includes('-h');
if (command === 'hook' && !wantsHelp) {
  // Until an answer says otherwise, any way of ending blocks the call.
  process.exitCode = 2;
  process.on('uncaughtException', (error) => {
    process.stderr.write(`Handrail blocked this because it crashed: ${error.message}. Run "handrail doctor".\n`);
    process.exit(2);
  });
  // Leaving at once skips taking the heap apart.
  void load('hook')
    .main(rest)
    .then(() => process.exit());
} else if (command === 'daemon') {
  void load('daemon').main(rest);
} else {
  void load('cli').main(process.argv.slice(2));
}
