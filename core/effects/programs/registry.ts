import type { Family, Program } from '../process';
import { AGENTS } from './agents';
import { ARCHIVES } from './archives';
import { CLOUDS } from './clouds';
import { CONTAINERS } from './containers';
import { CRYPTO } from './crypto';
import { DATABASES } from './databases';
import { DISKS } from './disks';
import { EDITORS } from './editors';
import { FILES } from './files';
import { FINDERS } from './finders';
import { FORGES } from './forges';
import { GIT } from './git/git';
import { HTTP } from './http';
import { INERT } from './inert';
import { INTERPRETERS } from './interpreters';
import { KUBERNETES } from './kubernetes';
import { MIGRATIONS } from './migrations';
import { NAMES } from './names';
import { NODE_PACKAGES } from './node-packages';
import { PACKAGES } from './packages';
import { REMOTE } from './remote';
import { REPEATERS } from './repeaters';
import { SEARCH } from './search';
import { SHELLS } from './shells';
import { STACKS } from './stacks';
import { TASK_RUNNERS } from './task-runners';
import { TEXT } from './text';
import { WRAPPERS } from './wrappers';

export function families(): Family[] {
  return [
    AGENTS,
    ARCHIVES,
    CLOUDS,
    CONTAINERS,
    CRYPTO,
    DATABASES,
    DISKS,
    EDITORS,
    FILES,
    FINDERS,
    FORGES,
    GIT,
    HTTP,
    INERT,
    INTERPRETERS,
    KUBERNETES,
    MIGRATIONS,
    NAMES,
    NODE_PACKAGES,
    PACKAGES,
    REMOTE,
    REPEATERS,
    SEARCH,
    SHELLS,
    STACKS,
    TASK_RUNNERS,
    TEXT,
    WRAPPERS,
  ];
}

/** GNU tools as Homebrew names them. */
const GNU_PREFIX = /^g(?=(?:rm|cp|mv|ln|dd|cat|sed|tar|find|grep|head|tail|xargs|chmod|chown|timeout|shred|make)$)/;

const SUFFIX =
  /(?<=^mkfs|^newfs)[._].*|(?<=^(?:python|pypy|pip|perl|ruby|php|node|lua|bash|zsh|ksh|gpg|clang-format))-?[\d.]+$/;

let programs: Map<string, Program> | undefined;

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. Case is ignored, as some file systems ignore it. */
export function findProgram(typed: string): Program | undefined {
  const name = typed.toLowerCase();
  programs ??= new Map(
    families()
      .flatMap((family) => Object.entries(family))
      .flatMap(([names, program]) =>
        names
          .trim()
          .split(/\s+/)
          .map((each) => [each, program] as const),
      ),
  );
  if (name.length > 64) return undefined;
  return programs.get(name) ?? programs.get(name.replace(GNU_PREFIX, '').replace(SUFFIX, ''));
}
