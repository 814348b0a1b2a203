import type { Frame, Host, Result } from '@/core/shell/frame';
import type { Budget } from '@/core/shell/limits';
import { DOWNLOADED, display, OPAQUE, SECRET, startsUnknown } from '@/core/shell/marks';
import { hostOf } from './address';
import { Disk } from './disk';
import type { Effect } from './effect';
import { usualValue } from './environment';
import type { Facts } from './facts';
import { type Actor, readPath, writePath } from './file-effects';
import { launch } from './launch';
import { basename, isWithin, normalise, resolve } from './path';
import { Places, type Site } from './places';
import { namesCredential } from './sensitive-paths';

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)/;

/** Commands that count their input, or take a credential from it, and show none of it. */
const HIDES_INPUT =
  /^(?:wc|(?:sha\d*|md5)sum|ssh-add|grep -\w*[qc]\w*|\w+ (?:secrets?|env) (?:set|import|put|add)|\w+ (?:\w+ )?login)(?: |$)/;

export interface Mount {
  inside: string;
  /** The absolute path on the machine that started the container. */
  outside: string;
}

/** One machine that a call acts on: the developer's, a container or another host. All add to one list of effects. */
export class Machine implements Host {
  readonly disk: Disk;
  readonly places: Places;
  /** Names that programs have been given so far, any of which may be a folder by now. */
  readonly mentioned = new Set<string>();
  /** The last `.env` file that was put into the environment. */
  loadedEnvFile: string | undefined;
  /** What takes the text that is written to each `>(...)`. */
  readonly consumers = new Map<string, (text: string) => void>();
  private pipes = 0;

  constructor(
    readonly effects: Effect[],
    readonly budget: Budget,
    where: { facts: Facts } | { site: Exclude<Site, 'local'>; parent: Machine; mounts: Mount[] },
    private readonly origin = 'facts' in where ? undefined : where,
  ) {
    this.disk = new Disk('facts' in where ? where.facts : undefined, budget);
    this.places = new Places(this.disk, origin?.site ?? 'local');
  }

  emit(effect: Effect, frame: Frame): void {
    this.budget.spend(0.5);
    if (frame.span) effect.span ??= frame.span;
    if (this.origin) effect.traits = [...(effect.traits ?? []), 'remote'];
    if (frame.script) effect.traits = [...(effect.traits ?? []), 'scripted'];
    if (effect.traits?.length === 0) delete effect.traits;
    this.effects.push(effect);
  }

  /** The shell itself, or a tool, as the cause of file effects. */
  actor(frame: Frame): Actor {
    return { machine: this, frame, emit: (effect) => this.emit(effect, frame) };
  }

  throughMount(path: string): { machine: Machine; path: string } | undefined {
    const mount = this.origin?.mounts.find(({ inside }) => isWithin(path, inside));
    if (!mount || !this.origin) return undefined;
    const outside = mount.outside + path.slice(mount.inside.length);
    return { machine: this.origin.parent, path: startsUnknown(outside) ? outside : normalise(outside) };
  }

  environment(name: string): string | undefined {
    return usualValue(name, this.places) ?? (this.loadedEnvFile && namesCredential(name) ? SECRET : undefined);
  }

  listEnvironment(): string {
    return this.loadedEnvFile ? SECRET : OPAQUE;
  }

  run(argv: string[], frame: Frame): Result {
    return launch(argv, frame, this);
  }

  readFile(path: string, frame: Frame, reader: string[] = []): string {
    if (this.connectsTo(path, frame)) return DOWNLOADED;
    const hides = HIDES_INPUT.test(reader.slice(0, 16).join(' ')) && !frame.scope.functions.has(reader[0] ?? '');
    return readPath(path, this.actor(frame), hides ? 'inspect' : 'read');
  }

  writeFile(path: string, text: string, append: boolean, frame: Frame): void {
    if (!this.connectsTo(path, frame))
      writePath(path, this.actor(frame), { text, operation: append ? 'append' : 'write' });
  }

  private connectsTo(path: string, frame: Frame): boolean {
    const address = SOCKET.exec(path)?.[1];
    if (address) this.emit({ kind: 'network', operation: 'connect', host: hostOf(address) }, frame);
    return address !== undefined;
  }

  pipeFile(text: string): string {
    const path = `/dev/fd/${63 + this.pipes++}`;
    this.disk.write(path, text);
    return path;
  }

  pipeTo(consume: (text: string) => void): string {
    const path = this.pipeFile('');
    this.consumers.set(path, consume);
    return path;
  }

  reveal(text: string): string {
    return this.disk.reveal(text);
  }

  absolute(path: string, { scope }: Frame): string {
    if (startsUnknown(path)) return path;
    this.budget.spendOn(path);
    const typed = this.disk.inward(path);
    const { cwd } = scope;
    if (typed.startsWith('/') || !startsUnknown(cwd)) return resolve(cwd, typed);
    return `${cwd}/${typed}`;
  }

  mayExist(path: string): boolean {
    return (
      !this.disk.facts ||
      display(path) !== path ||
      this.mentioned.has(basename(path)) ||
      this.disk.kind(path) !== undefined
    );
  }

  report(problem: 'syntax' | 'fork-bomb', detail: string, frame: Frame): void {
    if (problem === 'fork-bomb') this.emit({ kind: 'system', operation: problem, detail }, frame);
    else
      this.emit(
        { kind: 'unknown', operation: problem, detail: `it does not parse (${display(detail).slice(0, 80)})` },
        frame,
      );
  }
}
