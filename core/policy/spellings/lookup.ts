import type { Effect } from '@/core/effects/effect';
import { SPELLINGS, type Spellings } from './table';

/** Spellings with each group as a list. */
export interface Entry extends Pick<Spellings, 'targets'> {
  flags: string[][];
  commands: string[][];
  nouns: string[][];
}

function itemsIn(list = ''): string[] {
  return list.split(/,\s*/).filter(Boolean);
}

function groupsIn(list: string | undefined): string[][] {
  return itemsIn(list).map((group) => group.split('|'));
}

let entries: Map<string, Entry> | undefined;

export function entryFor(key: string | undefined): Entry | undefined {
  entries ??= new Map(
    Object.entries(SPELLINGS).flatMap(([keys, { flags, commands, nouns, targets }]) => {
      const entry = { flags: groupsIn(flags), commands: groupsIn(commands), nouns: groupsIn(nouns), targets };
      return itemsIn(keys).map((each) => [each, entry] as const);
    }),
  );
  return key === undefined ? undefined : entries.get(key.toLowerCase());
}

/** Every way to write this flag for the effect's program, itself included. */
export function spellingsOfFlag(flag: string, { program, subcommand = [] }: Effect): string[] {
  const groups = [program, `${program} ${subcommand[0]}`].flatMap((key) => entryFor(key)?.flags ?? []);
  const group = groups.find((each) => each.includes(flag));
  if (group) return group;
  // Programs written in Go take one dash or two.
  return /^--?\w[\w-]/.test(flag) ? [flag, flag.startsWith('--') ? flag.slice(1) : `-${flag}`] : [flag];
}
