import { DOWNLOADED, display, OPAQUE } from '@/core/shell/marks';
import { programName } from './launch';
import { wordSet } from './options';
import type { Process } from './process';
import { findProgram } from './programs/registry';

const MAX_WRAPPER_WORDS = 12;

/** Programs whose names are also the usual subcommands and targets of other programs. */
const EVERYDAY_WORDS = `install link unlink del trash wipe patch touch truncate make just black isort dir sort join look split diff expand
  column sum compress script at batch watch time repeat exec command builtin source . - view ed ex pr k py go fd mc kind fly console
  migrate mail service kill screen fetch http https type which date id`;

function isProgram(word: string, { machine }: Process): boolean {
  if (word.includes('/') && !/^\/.*bin\/[^/]+$/.test(word)) return false;
  return !wordSet(EVERYDAY_WORDS).has(word) && findProgram(programName(word, machine))?.run !== undefined;
}

/** An unknown program may be a wrapper, so a known program among its first arguments is taken to run. */
export function runUnknown(process: Process): string | undefined {
  const { args, program, stdin } = process;
  const [first = '', second] = args;
  // A program that is named by a variable and given `-rf` is all but certainly `rm`.
  if (program === display(OPAQUE) && /^-(?:[rR]f|f[rR])$/.test(first)) return process.exec(['rm', ...args]);
  if (args.length === 2 && /^-l?c$/.test(first)) return process.shell(second ?? '', { typed: true });

  const start = args.slice(0, MAX_WRAPPER_WORDS).findIndex((word) => isProgram(word, process));
  if (start < 0 || (start === args.length - 1 && stdin === undefined)) return undefined;
  return process.exec(args.slice(start)).includes(DOWNLOADED) ? DOWNLOADED : undefined;
}
