import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { pluginHooks } from './plugin/hooks';
import { readIfPresent, writeAtomic } from './state/files';

export const PACKAGE_FOLDER = fileURLToPath(new URL('.', import.meta.url));
const OUTPUT = join(PACKAGE_FOLDER, 'dist');

/** Three bundles, so that the one-shot hook loads nothing that it does not run. */
const ENTRIES = { cli: 'cli/main.ts', hook: 'hook/main.ts', daemon: 'daemon/main.ts' };

const OPTIONS = {
  absWorkingDir: PACKAGE_FOLDER,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  minify: true,
  // The launcher reads bundles as Latin-1, which needs no decoding, and runs them where `import()` has no loader.
  charset: 'ascii',
  legalComments: 'none',
  supported: { 'dynamic-import': false },
  write: false,
  metafile: true,
  logLevel: 'error',
} satisfies BuildOptions;

/** esbuild escapes strings and names, but leaves regex literals as they were written. */
function toAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function licenceNotices(metafiles: Metafile[]): string {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const path = join(PACKAGE_FOLDER, folder);
      const { name, license } = JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'));
      const file = readdirSync(path).find((each) => /^licen[cs]e/i.test(each));
      return `${name} (${license})\n\n${file ? readFileSync(join(path, file), 'utf8') : ''}`;
    })
    .join('\n\n');
}

function emit(name: string, content: string, mode = 0o644): void {
  const path = join(OUTPUT, name);
  if (readIfPresent(path) !== content) writeAtomic(path, content, mode);
}

/** Builds the client into `hook-client/dist` and returns the path of its launcher. */
export async function bundleClient(): Promise<string> {
  const hashes: Record<string, string> = {};
  const metafiles: Metafile[] = [];
  for (const [name, entry] of Object.entries(ENTRIES)) {
    const { outputFiles, metafile } = await build({ ...OPTIONS, entryPoints: [entry] });
    const code = toAscii(outputFiles.map((file) => file.text).join(''));
    hashes[name] = createHash('sha256').update(code).digest('hex').slice(0, 16);
    metafiles.push(metafile);
    emit(`${name}.cjs`, code);
  }
  const launcher = await build({
    ...OPTIONS,
    entryPoints: ['launcher.ts'],
    banner: { js: '#!/usr/bin/env node' },
    define: { BUNDLE_HASHES: JSON.stringify(hashes) },
  });
  emit('relay.sh', readFileSync(join(PACKAGE_FOLDER, 'relay/relay.sh'), 'utf8'));
  emit('plugin-hook.sh', readFileSync(join(PACKAGE_FOLDER, 'plugin/hook.sh'), 'utf8'), 0o755);
  emit('plugin-hooks.json', pluginHooks());
  emit('LICENSES.txt', `${readFileSync(join(PACKAGE_FOLDER, '../LICENSE'), 'utf8')}\n\n${licenceNotices(metafiles)}`);
  emit('handrail.cjs', launcher.outputFiles.map((file) => file.text).join(''), 0o755);
  return join(OUTPUT, 'handrail.cjs');
}
