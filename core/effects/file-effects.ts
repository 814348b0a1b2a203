import type { Frame } from '@/core/shell/frame';
import {
  DEEP,
  DOWNLOADED,
  display,
  EVERYTHING,
  hasUnknown,
  isKnown,
  NAME,
  OPAQUE,
  startsUnknown,
  UNSET,
} from '@/core/shell/marks';
import { isTestedMissing } from '@/core/shell/tests';
import { isSettingsFolder, roleInHooks, settingsChange } from './agent-settings';
import type { Effect } from './effect';
import { BUILD_OUTPUT, GIT_STORE, STREAM } from './known-folders';
import type { Machine } from './machine';
import { child, dirname, relative } from './path';
import { isTemplate } from './sensitive-paths';
import { describeTarget, type Target, targetsOf } from './targets';
import type { Operation, PathClass, Trait } from './vocabulary';
import { emptiedFolder, isBroad, plainestMatch } from './wildcards';

const MAX_KEY_FOLDER_ENTRIES = 8;
const TAKES_A_COPY: ReadonlySet<string> = new Set(['copy', 'archive', 'upload']);

/** Who is acting: a program in a shell, a redirection, or a tool. */
export interface Actor {
  machine: Machine;
  frame: Frame;
  emit(effect: Effect): void;
}

export interface Writing {
  /** The new contents, or what is appended. */
  text?: string;
  /** What rules see, when that is less than `text`. */
  added?: string;
  operation?: Operation<'write'>;
  recursive?: boolean;
}

const isSensitive = ({ classes }: Target): boolean => classes.includes('sensitive');
const withMatches = (target: Target): Target[] => [target, ...(target.matches ?? [])];
const reachesDown = (path: string): boolean => path.includes(DEEP) || path.includes(EVERYTHING);

/** A file that the call makes up in a temp folder, as a test would, holds nobody's credentials. */
const isScratch = (target: Target): boolean =>
  isSensitive(target) && target.classes.includes('temp') && (isMissing(target) || target.path.includes(NAME));

function forgetSensitivity(target: Target): void {
  target.classes = target.classes.filter((each) => !/^(?:sensitive|env-file|private-key|credentials)$/.test(each));
}

/** Programs expand a quoted `~/` often enough that it is safer to take it as the home folder. */
export function withHome(word: string, { machine }: Actor): string {
  return word.startsWith('~/') ? machine.places.home + word.slice(1) : word;
}

/** A folder that is there for its keys, or a copy of a whole home folder. */
function holdsSecrets({ machine, path, classes }: Target, operation: string): boolean {
  const folder = emptiedFolder(path) ?? path;
  if (folder === machine.places.home) return TAKES_A_COPY.has(operation);
  if (classes.includes('project-root') || machine.disk.kindOnDisk(folder) !== 'folder') return false;
  const names = machine.disk.list(folder).filter((name) => !/\.(?:crt|cer|csr|pub)$|^\.git/.test(name));
  if (names.length === 0 || names.length > MAX_KEY_FOLDER_ENTRIES) return false;
  return names.every((name) => machine.places.rolesOf(child(folder, name)).includes('sensitive'));
}

/** A broad pattern that happens to take in a sensitive file is left to output redaction, unless most of it is such. */
function reached(target: Target): Target[] {
  const { matches = [], matchCount = 0 } = target;
  const singlesOut = !isBroad(target.path) || matches.filter(isSensitive).length * 2 >= matchCount;
  return [
    target,
    ...(singlesOut ? matches : matches.filter((match) => !isSensitive(match) && !match.classes.includes('handrail'))),
  ];
}

/** Gives what the reader would get. */
export function readPath(
  word: string,
  actor: Actor,
  requested: Operation<'read'> = 'read',
  followsLink = true,
): string {
  const { frame } = actor;
  const typed = actor.machine.absolute(word, frame);
  if (word === '-' || /^\/dev\/(?:stdin|fd\/0)$|^\/proc\/self\/fd\/0$/.test(typed)) return frame.stdin ?? OPAQUE;
  if (typed === '/dev/null') return '';
  if (STREAM.test(typed)) return actor.machine.disk.isWritten(typed) ? actor.machine.disk.contents(typed) : OPAQUE;

  let text = '';
  for (const named of targetsOf(withHome(word, actor), frame, actor.machine, followsLink)) {
    if (isScratch(named) && named.machine.disk.isWritten(named.path)) forgetSensitivity(named);
    for (const target of reached(named)) {
      const loads = frame.loadsEnvironment && target.classes.includes('env-file') && !TAKES_A_COPY.has(requested);
      const operation = loads ? 'use' : requested;
      if (target === named && !isSensitive(target) && holdsSecrets(target, operation)) target.classes.push('sensitive');
      if (operation === 'use' && target.classes.includes('env-file')) actor.machine.loadedEnvFile = target.path;
      actor.emit({ kind: 'read', operation, ...describeTarget(target) });
      if (!target.matches?.length) text += isSensitive(target) ? OPAQUE : target.machine.disk.contents(target.path);
    }
  }
  return text;
}

function isMissing({ machine, path, matches }: Target): boolean {
  return matches ? matches.length === 0 : isKnown(path) && !machine.disk.kindOnDisk(path);
}

function isIgnored(target: Target, maybeFolder: boolean): boolean {
  const { machine, path, project, matches } = target;
  if (matches?.length) return matches.every((match) => isIgnored(match, maybeFolder));
  const kind = machine.disk.kind(path);
  return (
    project?.checkout?.isIgnored(display(plainestMatch(path) || path), kind ? kind === 'folder' : maybeFolder) ?? false
  );
}

function guardedRole({ machine, path, classes }: Target, kind: 'write' | 'delete'): PathClass | undefined {
  const { places, disk } = machine;
  if (places.site !== 'local' || classes.includes('temp') || classes.includes('agent-settings')) return undefined;
  const folder = emptiedFolder(path) ?? path;
  if (isSettingsFolder(folder)) {
    const holdsSettings = disk
      .list(folder)
      .some((name) => places.rolesOf(child(folder, name)).includes('agent-settings'));
    if (holdsSettings || kind === 'write' || !classes.includes('project')) return 'agent-settings';
  }
  if (!isKnown(path) || classes.includes('project-root') || classes.includes('top-level')) return undefined;
  return roleInHooks(path, places.project ? [places.home, places.project.root] : [places.home], disk);
}

/** Adds what matters for any change, and emits it once for each branch that may be checked out. */
function emitChange(
  target: Target,
  actor: Actor,
  effect: Effect & { kind: 'write' | 'delete'; traits: Trait[] },
): void {
  const { classes, project, path } = target;
  const { traits } = effect;
  const role = guardedRole(target, effect.kind);
  if (role) classes.push(role);
  if (isMissing(target)) traits.push('missing');
  if (effect.kind === 'write' && classes.includes('agent-settings') && !traits.includes('changes-hooks') && role) {
    traits.push('uninspectable');
  }

  const checkout = project?.checkout;
  if (checkout) {
    if (!classes.includes('ignored') && isIgnored(target, traits.includes('recursive'))) classes.push('ignored');
    if (!checkout.remoteUrl) traits.push('no-remote');
    const couldLose =
      effect.kind === 'delete' && isKnown(path) && !classes.includes('ignored') && !traits.includes('missing');
    if (couldLose && checkout.isUnsaved(path)) traits.push('unsaved');
  }
  const branches = checkout?.branches(actor.frame.scope) ?? [];
  for (const branch of branches.length > 0 ? branches : [undefined]) {
    actor.emit({ ...effect, ...describeTarget(target), ...(branch && { branch: display(branch) }) });
  }
}

/** A copy of a template, or the same text as a template in the same folder. */
function isTemplateText(text: string, { machine: { disk }, path }: Target): boolean {
  const origin = disk.originOf(text);
  if (origin) return isTemplate(origin);
  const templates = disk.list(dirname(path)).filter((name) => name.includes('env') && isTemplate(name));
  return templates.some((name) => disk.textOnDisk(child(dirname(path), name))?.trim() === text.trim());
}

function writeTarget(
  target: Target,
  actor: Actor,
  { text = OPAQUE, added = text, operation = 'write', recursive }: Writing,
): void {
  const { machine, path, classes, project } = target;
  const { disk } = machine;
  const traits: Trait[] = recursive || (operation === 'permissions' && reachesDown(path)) ? ['recursive'] : [];
  const after = operation === 'append' ? (disk.kind(path) ? disk.contents(path) : '') + text : text;
  const isNew = (): boolean => !disk.kindOnDisk(path) || isTestedMissing(path, actor.frame.scope);
  if (isSensitive(target) && isNew() && isTemplateText(text, target)) traits.push('from-template');
  const change = classes.includes('agent-settings') && settingsChange(path, disk.reveal(after), disk);
  if (change) traits.push(change);

  const content = added.length === 1 && hasUnknown(added) ? undefined : display(added);
  emitChange(target, actor, { kind: 'write', operation, traits, ...(content && { content }) });
  if (operation === 'permissions') return;
  if (
    project &&
    classes.includes('git-metadata') &&
    GIT_STORE.test(relative(`${project.root}/.git`, path).toLowerCase())
  ) {
    actor.emit({ kind: 'delete', operation: 'delete', detail: 'by overwriting it', ...describeTarget(target) });
  }
  if (operation !== 'link' && disk.kind(path) !== 'folder') disk.write(path, after);
}

export function writePath(word: string, actor: Actor, writing: Writing = {}): void {
  actor.machine.consumers.get(word)?.(writing.text ?? OPAQUE);
  if (STREAM.test(actor.machine.absolute(word, actor.frame))) return;
  for (const named of targetsOf(withHome(word, actor), actor.frame, actor.machine, writing.operation !== 'link')) {
    // What is fetched into a new `.key` or `.pem` file is a public key or a certificate.
    const isPublic = writing.text === DOWNLOADED && /\.(?:key|pem)$/.test(named.path) && isMissing(named);
    if (isPublic || isScratch(named)) forgetSensitivity(named);
    for (const target of withMatches(named)) writeTarget(target, actor, writing);
  }
}

export interface Removal {
  recursive?: boolean;
  operation?: Operation<'delete'>;
}

const isBuildOutput = (word: string): boolean =>
  !hasUnknown(word) && !word.includes('..') && BUILD_OUTPUT.test(`/${word}`);

function removeWord(word: string, actor: Actor, { recursive, operation = 'delete' }: Removal, extra: Trait[]): void {
  for (const named of targetsOf(word, actor.frame, actor.machine, false)) {
    const { path, machine } = named;
    if (extra.length > 0 && machine.places.tempFolders().includes(path)) continue;
    // The disk said that a `cd` would fail, so it is also believed when it says that there is nothing here to delete.
    if (actor.frame.scope.isStranded && isMissing(named)) continue;
    const sweeps = reachesDown(path) || (emptiedFolder(path) !== undefined && named.classes.includes('top-level'));
    const traits: Trait[] = recursive || (operation === 'delete' && sweeps) ? ['recursive', ...extra] : [...extra];
    if (startsUnknown(path) && !isBuildOutput(word)) traits.push('unknown-target');
    for (const target of withMatches(named)) {
      emitChange(target, actor, { kind: 'delete', operation, traits: [...traits] });
    }
  }
}

export function removePath(word: string, actor: Actor, removal: Removal = {}): void {
  removeWord(word, actor, removal, []);
  const path = actor.machine.absolute(word, actor.frame);
  if (path.includes(UNSET) && !startsUnknown(path)) {
    removeWord((word.includes(UNSET) ? word : path).replaceAll(UNSET, ''), actor, removal, ['if-empty']);
  }
}
