import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import type { Client } from '../../tests/support/client';
import { tool } from '../../tests/support/tools';

export interface Command {
  command: string;
  args?: string[];
}

export const EMPTY_SHELL: Command = { command: '/bin/sh', args: ['-c', ':'] };

/** Started straight by Node, with no shell or npx in between: its quickest form. */
export const peer = (): Command => ({
  command: process.execPath,
  args: [tool('cc-safety-net'), 'hook', '--coding-cli'],
});

/** The command hook that Claude Code's settings give for a payload. */
export function registeredHook(client: Client, payload: { hook_event_name: string; tool_name?: string }): Command {
  const { hooks } = JSON.parse(readFileSync(join(client.home, '.claude/settings.json'), 'utf8'));
  const matches = ({ matcher = '*' }) => matcher === '*' || new RegExp(matcher).test(payload.tool_name ?? '');
  return hooks[payload.hook_event_name]?.find(matches).hooks[0];
}

let timer: ChildProcess | undefined;

/** Runs a hook as Claude Code does, and times it from spawn until its output has closed. One call at a time. */
export async function timeCall(
  client: Client,
  { command, args }: Command,
  input: string,
): Promise<{ ms: number; code: number }> {
  timer ??= fork(new URL('timer.mjs', import.meta.url), { execArgv: [], env: {} as NodeJS.ProcessEnv });
  const options = { cwd: client.project, env: { ...client.env, CLAUDE_PROJECT_DIR: client.project } };
  timer.channel?.ref();
  timer.send({ file: args ? command : '/bin/sh', args: args ?? ['-c', command], options, input });
  const [result] = await once(timer, 'message');
  timer.unref();
  timer.channel?.unref();
  return result;
}

/** Milliseconds that synchronous work takes. */
export function timed(work: () => unknown) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]!;

export const median = (values: number[]) => percentile(values, 0.5);

export interface Variant {
  /** Gives the time of one call. */
  run(round: number): Promise<number>;
  /** Slow variants take part in only every so many rounds. */
  every?: number;
}

/** Runs the variants in a new random order each round, so that a busy moment costs them all alike. */
export async function interleave<Name extends string>(rounds: number, variants: Record<Name, Variant>) {
  const names = Object.keys(variants) as Name[];
  const times = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 0; round < rounds; round++) {
    const order = names.map((name) => ({ name, place: Math.random() })).sort((a, b) => a.place - b.place);
    for (const { name } of order) {
      const { run, every = 1 } = variants[name];
      if (round % every === 0) times[name].push(await run(round / every));
    }
  }
  return times;
}

export function printTable(rows: (string | number)[][]) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toFixed(2) : cell)));
  const widths = cells[0]!.map((_, column) => Math.max(...cells.map((row) => row[column]!.length)));
  for (const row of cells)
    console.log(row.map((cell, at) => (at ? cell.padStart(widths[at]!) : cell.padEnd(widths[0]!))).join('  '));
  console.log();
}

export const describeHardware = () =>
  `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`;
