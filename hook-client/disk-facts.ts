import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Facts } from '@/core/effects/facts';
import { type GitIndex, parseGitIndex } from './git-index';

const MAX_LINKS = 16;
const MAX_FILES_CHECKED = 2000;

/** A path that cannot be read is a fact like any other, and the engine gets `undefined` for it. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const stat = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));
const lstat = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }));
const list = (folder: string): string[] | undefined => attempt(() => readdirSync(folder));
const slashed = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

function realPath(path: string, links = 0): string {
  if (existsSync(path)) return attempt(() => realpathSync.native(path)) ?? path;
  const parent = dirname(path);
  if (parent === path) return path;
  const folder = realPath(parent, links);
  // Writing through a dangling link creates its target.
  const target = links < MAX_LINKS && lstat(path)?.isSymbolicLink() ? attempt(() => readlinkSync(path)) : undefined;
  return target ? realPath(resolve(folder, target), links + 1) : join(folder, basename(path));
}

let lastIndex: { stamp: string; index: GitIndex } | undefined;

function readIndex(gitDir: string): GitIndex {
  const file = join(gitDir, 'index');
  const info = stat(file);
  const stamp = `${file} ${info?.mtimeMs} ${info?.size}`;
  if (lastIndex?.stamp !== stamp) {
    lastIndex = { stamp, index: attempt(() => parseGitIndex(readFileSync(file))) ?? new Map() };
  }
  return lastIndex.index;
}

const unsaved: Facts['unsaved'] = ({ root, gitDir }, start, isIgnored) => {
  const index = readIndex(gitDir);
  const queue = [start];
  for (const path of queue) {
    // A tree too large to check is not known to be safe.
    if (queue.length > MAX_FILES_CHECKED) return true;
    const info = lstat(path);
    if (!info) continue;
    const entry = index.get(path.slice(root.length + 1));
    if (entry) {
      if (entry.size !== info.size || entry.modified !== Math.floor(info.mtimeMs / 1000)) return true;
    } else if (!isIgnored(path)) {
      if (!info.isDirectory()) return true;
      for (const name of list(path) ?? []) queue.push(`${path}/${name}`);
    }
  }
  return false;
};

/** The real disk. It starts no process, and holds nothing that could go stale between calls. */
export function diskFacts({ home, tmpDir, startDir }: Pick<Facts, 'home' | 'tmpDir' | 'startDir'>): Facts {
  return {
    platform: process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux',
    home: slashed(home),
    tmpDir: slashed(tmpDir),
    startDir: slashed(startDir),
    realPath: (path) => slashed(realPath(path)),
    kind(path) {
      const info = stat(path);
      return info && (info.isDirectory() ? 'folder' : 'file');
    },
    list,
    readText(path, maxBytes) {
      const info = stat(path);
      if (!info?.isFile() || info.size > maxBytes) return undefined;
      // Files under /proc claim to be empty, and reading some of them never ends.
      return info.size === 0 ? '' : attempt(() => readFileSync(path, 'utf8'));
    },
    unsaved,
  };
}
