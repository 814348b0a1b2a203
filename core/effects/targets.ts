import type { Frame } from '@/core/shell/frame';
import { display, hasWildcard, startsUnknown } from '@/core/shell/marks';
import type { Effect } from './effect';
import type { Machine } from './machine';
import { basename, child, dirname, relative } from './path';
import type { ProjectRoot } from './places';
import type { PathClass } from './vocabulary';
import { isBroad, matchesOf } from './wildcards';

const MAX_ORDINARY_MATCHES = 16;
const MAX_MATCHES_RESOLVED = 64;
const ORDINARY: ReadonlySet<PathClass> = new Set([
  'project',
  'temp',
  'cache',
  'ignored',
  'container',
  'home',
  'system',
]);

/** A path that a program is given, after symlinks and mounts. */
export interface Target {
  /** The machine that it is on. A container's mount leads back to the host. */
  machine: Machine;
  path: string;
  classes: PathClass[];
  project?: ProjectRoot;
  /** For a pattern, a sample of what it matches on disk. */
  matches?: Target[];
  matchCount?: number;
}

function targetAt(typed: string, machine: Machine, path: string): Target {
  const { places } = machine;
  const classes = [...places.placeOf(path), ...places.rolesOf(path), ...(path === typed ? [] : places.rolesOf(typed))];
  return { machine, path, classes: [...new Set(classes)], project: places.projectRootOf(path) };
}

function locate(typed: string, machine: Machine, followsLink: boolean): Target {
  const mounted = machine.throughMount(typed);
  if (mounted) return locate(mounted.path, mounted.machine, followsLink);
  if (startsUnknown(typed)) return targetAt(typed, machine, typed);

  const { disk } = machine;
  const real = (path: string): string =>
    followsLink || path === '/' ? disk.realPath(path) : child(disk.realPath(dirname(path)), basename(path));
  const target = targetAt(typed, machine, real(typed));
  if (!hasWildcard(typed)) return target;

  const found = matchesOf(target.path, disk);
  disk.budget.spend(found.length / 8);
  const isNotable = ({ classes }: Target): boolean =>
    classes.some((each) => !ORDINARY.has(each) && !target.classes.includes(each));
  const resolved = isBroad(typed) ? 0 : MAX_MATCHES_RESOLVED;
  const matches = found
    .map((path, index) => targetAt(path, machine, index < resolved ? real(path) : path))
    // Sweeping a temp folder is not aimed at the daemon's pipes, which it makes again.
    .filter(({ classes }) => !(isBroad(typed) && classes.includes('temp') && classes.includes('handrail')))
    .filter((match, index) => index < MAX_ORDINARY_MATCHES || isNotable(match));
  return { ...target, matches, matchCount: found.length };
}

/** A word with several lines, such as a quoted listing, is taken as a path on each. */
export function targetsOf(word: string, frame: Frame, machine: Machine, followsLink = true): Target[] {
  return word
    .split('\n')
    .filter(Boolean)
    .map((line) => locate(machine.absolute(line, frame), machine, followsLink || /\/\.?$/.test(line)));
}

export function describeTarget({
  machine,
  path,
  classes,
  project,
}: Target): Pick<Effect, 'path' | 'projectPath' | 'classes'> {
  if (startsUnknown(path)) return { classes };
  const { places, disk } = machine;
  const shown =
    places.holds(places.home, path) && places.home !== '/' ? `~${path.slice(places.home.length)}` : disk.outward(path);
  return {
    path: display(shown),
    classes,
    ...(project && { projectPath: display(relative(project.root, path)) || '.' }),
  };
}
