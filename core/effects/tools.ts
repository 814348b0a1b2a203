import { expandBraces } from '@/core/policy/glob';
import { findSecrets } from '@/core/secrets/detect';
import { inShell, runText } from '@/core/shell/interpret';
import { LimitReached, MAX_COMMAND_LENGTH, MAX_CONTENT_LENGTH } from '@/core/shell/limits';
import { DEEP, OPAQUE, SECRET, STAR, toPattern, withoutMarks } from '@/core/shell/marks';
import { hostOf } from './address';
import type { Call, FileChange, TextEdit } from './call';
import type { Effect } from './effect';
import { type Actor, readPath, removePath, withHome, writePath } from './file-effects';
import { analyseMcp, leavesOf } from './mcp';
import { describeTarget, targetsOf } from './targets';
import type { Operation } from './vocabulary';

const MAX_SECRETS = 50;

function checkLength(length: number, limit: number, what: string): void {
  if (length <= limit) return;
  const size = limit < MAX_CONTENT_LENGTH ? `${limit / 1024} KB` : `${limit / 1024 / 1024} MB`;
  throw new LimitReached(`${what} is over the limit of ${size}`);
}

function emitSecrets(text: string, operation: Operation<'secret'>, actor: Actor, more: Partial<Effect> = {}): void {
  checkLength(text.length, MAX_CONTENT_LENGTH, 'the content');
  for (const { format, start, end } of findSecrets(text).slice(0, MAX_SECRETS)) {
    actor.emit({ kind: 'secret', operation, format, ...(operation === 'command' && { span: [start, end] }), ...more });
  }
}

function analyseShell({ command, dialect = 'posix' }: Extract<Call, { kind: 'shell' }>, actor: Actor): void {
  checkLength(command.length, MAX_COMMAND_LENGTH, 'the command');
  emitSecrets(command, 'command', actor);
  if (dialect === 'posix') {
    const { frame, machine } = actor;
    const { out } = inShell(frame, frame.scope, (inner) => runText(withoutMarks(command), inner, true));
    if (machine.loadedEnvFile && out.includes(SECRET))
      readPath(machine.loadedEnvFile, machine.actor({ ...frame, span: [0, command.length] }));
  } else {
    actor.emit({ kind: 'unknown', operation: 'dialect', span: [0, command.length], detail: `it is ${dialect} text` });
  }
}

function applyEdits(before: string | undefined, edits: TextEdit[], actor: Actor): string {
  let text = before;
  for (const { oldText, newText, all } of edits) {
    if (text === undefined || oldText === '' || !text.includes(oldText)) return OPAQUE;
    actor.machine.budget.spend(text.length / 4096);
    text = all ? text.replaceAll(oldText, () => newText) : text.replace(oldText, () => newText);
  }
  return text ?? OPAQUE;
}

/** A secret that an edit merely keeps, as context around the change, is not being written. */
function withoutKeptSecrets({ oldText, newText }: TextEdit): string {
  const kept = findSecrets(oldText).slice(0, MAX_SECRETS);
  return kept.reduce((text, { start, end }) => text.replace(oldText.slice(start, end), ''), newText);
}

function analyseWrite(change: Extract<FileChange, { op: 'create' | 'edit' }>, path: string, actor: Actor): void {
  const [target] = targetsOf(path, actor.frame, actor.machine);
  const where = target && describeTarget(target);
  const added = change.op === 'create' ? change.content : change.edits.map((edit) => edit.newText).join('\n');
  // The path is judged first, so that a write past the limit to a guarded file is still denied.
  const content = added.length > MAX_CONTENT_LENGTH ? OPAQUE : withoutMarks(added);
  if (change.op === 'create') {
    writePath(path, actor, { text: content });
  } else {
    const before = target?.classes.includes('agent-settings') ? actor.machine.disk.textOnDisk(target.path) : undefined;
    writePath(path, actor, { operation: 'edit', text: applyEdits(before, change.edits, actor), added: content });
  }
  checkLength(added.length, MAX_CONTENT_LENGTH, 'the content');
  emitSecrets(change.op === 'create' ? added : change.edits.map(withoutKeptSecrets).join('\n'), 'write', actor, where);
}

function analyseChange(change: FileChange, actor: Actor): void {
  const path = withHome(withoutMarks(change.path), actor);
  if (change.op === 'move') writePath(withoutMarks(change.to), actor, { text: readPath(path, actor, 'copy') });
  if (change.op === 'delete' || change.op === 'move') removePath(path, actor, { operation: change.op });
  else analyseWrite(change, path, actor);
}

/** Searches the files under a folder that match a glob, as `rg --glob` does. */
export function searchGlob(folder: string, glob: string, actor: Actor, operation: Operation<'read'>): void {
  const groups = glob.split('{').length - 1;
  for (const each of groups > 2 || glob.split(',').length > 8 ? glob.split(/[{},]/) : expandBraces(glob)) {
    if (each) readPath(`${folder}/${DEEP}/${toPattern(each.replaceAll('**/', ''))}`, actor, operation);
  }
}

function analyseFetch({ url = '', text = '' }: Extract<Call, { kind: 'fetch' }>, actor: Actor): void {
  const content = `${url}\n${text}`.trim();
  emitSecrets(content, 'request', actor);
  if (url.startsWith('file://')) readPath(withoutMarks(url.slice('file://'.length)), actor);
  else if (url) actor.emit({ kind: 'network', operation: 'fetch', host: hostOf(withoutMarks(url)), content });
}

function analyseSearch({ path, glob, namesOnly }: Extract<Call, { kind: 'search' }>, actor: Actor): void {
  const operation = namesOnly ? 'inspect' : 'search';
  const folder = withoutMarks(path || '.');
  const isFile = actor.machine.disk.kind(actor.machine.absolute(folder, actor.frame)) === 'file';
  const globs = isFile || !glob ? [] : glob.split(/\s+|,(?![^{]{0,256}\})/).filter((each) => !each.startsWith('!'));
  if (globs.length === 0) readPath(folder, actor, operation);
  for (const each of globs) searchGlob(folder, withoutMarks(each), actor, operation);
}

function analyseRequest(call: Extract<Call, { kind: 'mcp' | 'other' }>, actor: Actor): void {
  const leaves = leavesOf(call.input);
  const content = leaves.map(({ key, value }) => `${key}=${value}`).join('\n');
  if (call.kind === 'mcp') analyseMcp(call, leaves, content, actor);
  emitSecrets(content, 'request', actor);
}

export function analyseTool(call: Call, actor: Actor): void {
  if (call.kind === 'shell') analyseShell(call, actor);
  else if (call.kind === 'search') analyseSearch(call, actor);
  else if (call.kind === 'fetch') analyseFetch(call, actor);
  else if (call.kind === 'write') for (const change of call.changes) analyseChange(change, actor);
  else if (call.kind === 'read')
    for (const path of call.paths) readPath(withoutMarks(path).replaceAll('*', STAR), actor);
  else analyseRequest(call, actor);
}
