import { parse } from 'jsonc-parser';
import { DOWNLOADED, NAME } from '@/core/shell/marks';
import { quote } from '@/core/shell/quote';
import { MACHINE } from '@/core/shell/scope';
import type { Syntax } from '../options';
import type { Family, Process, Program } from '../process';
import { findProgram } from './registry';
import { mentions, publish, says } from './subcommands';
import { execWithEnv, withoutDashes } from './wrappers';

const NODE: Syntax = {
  values: '-C -w -F -p -c --prefix --dir --cwd --workspace --filter --package --call --registry --loglevel --cache',
  leading: true,
};
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
const SCRIPT_SHORTCUTS: Record<string, string> = {
  t: 'test',
  tst: 'test',
  test: 'test',
  start: 'start',
  stop: 'stop',
  restart: 'restart',
};

/** Runs a package's program: `rimraf@5` is `rimraf`, and `@anthropic-ai/claude-code` is `claude-code`. */
function runPackage(process: Process): string | undefined {
  const call = process.options.value('-c --call');
  if (call !== undefined) return process.shell(call);
  const [name, ...args] = withoutDashes(process.operands);
  if (name === undefined) return undefined;
  if (/^https?:/.test(name)) return process.exec([DOWNLOADED]);
  const bare = name
    .replace(/^(@[^/]+)\/cli(?=@|$)/, '$1')
    .replace(/^@(?:[^/]+\/)?/, '')
    .replace(/(?:@|==).*/, '');
  return process.exec([bare, ...withoutDashes(args)]);
}

/** Tells whether the package has any of the scripts. */
function runScripts(process: Process, names: string[], args: string[]): boolean {
  const { disk } = process.machine;
  const root = disk.findUp(process.frame.scope.cwd, 'package.json');
  const scripts: unknown = root && parse(disk.reveal(disk.contents(`${root}/package.json`)))?.scripts;
  const bodies = new Map(
    Object.entries(scripts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
  for (const name of names) {
    const body = process.frame.scope.text(`${MACHINE}script ${name}`) ?? bodies.get(name);
    const key = `${root} ${name}`;
    if (body === undefined || process.frame.calls?.has(key)) continue;
    const extra = name === names[1] ? args.map(quote).join(' ') : '';
    process.shell(`${body} ${extra}`, {
      cwd: root,
      script: 'on-disk',
      calls: new Map(process.frame.calls).set(key, 0),
    });
  }
  return names.some((name) => bodies.has(name));
}

const withHooks = (name: string): string[] => [`pre${name}`, name, `post${name}`];

export function nodeManager(started: Process): string | undefined {
  const [command = 'install', ...rest] = started.operands;
  const own = started.with(rest, NODE);
  const whole = started.with(started.args, { values: NODE.values });
  const process = started.in(whole.options.value('-C --prefix --dir --cwd'));
  const isNpm = started.program === 'npm';

  if (command === 'workspace') return process.exec([started.program, ...rest.slice(1)]);
  if (/^(?:exec|x|dlx)$/.test(command)) return runPackage(process.with(rest, NODE));
  if (/^(?:run|run-script|rum)$/.test(command)) {
    const [name = '', ...args] = own.operands;
    if (runScripts(process, withHooks(name), withoutDashes(args))) return undefined;
    // A script that cannot be seen, but is named after a program and given arguments, usually just runs it.
    return args.length > 0 && findProgram(name) ? runPackage(process.with(own.operands, NODE)) : undefined;
  }
  for (const field of says(whole, 'pkg set') ? whole.operands : []) {
    const [, name, body = ''] = /^scripts\.([^=]+)=(.*)/s.exec(field) ?? [];
    if (name) started.frame.scope.set(`${MACHINE}script ${name}`, body);
  }
  publish(whole, says(whole, '(?:npm )?(?:publish|unpublish|deprecate)'));
  if (says(whole, '(?:global )?(?:uninstall|remove|rm|un|r|unlink)') && mentions(whole, '@?handrail(?:[/-]\\w+)?')) {
    process.emit({ kind: 'system', operation: 'stop-guard' });
  }
  if (says(whole, 'config get cache|cache dir|store path')) return `${process.machine.places.home}/.cache/${NAME}\n`;
  if (/^(?:install|i|ci)$/.test(command)) {
    if (!whole.options.has('--ignore-scripts') && whole.operands.length <= 1) runScripts(process, INSTALL_SCRIPTS, []);
    return undefined;
  }
  const script = isNpm ? SCRIPT_SHORTCUTS[command] : command;
  if (typeof script !== 'string' || /^(?:add|remove|rm|link|unlink|patch|info|why|env|dir|ls|view)$/.test(script))
    return undefined;
  if (runScripts(process, withHooks(script), withoutDashes(rest)) || isNpm) return undefined;
  return findProgram(script) ? process.exec([script, ...rest]) : undefined;
}

/** A manager that runs a command in its environment with `run` or `exec`, and may publish. */
function manager(runs: string, publishes: string, values = ''): Program {
  const syntax = { values, leading: true };
  return {
    ...syntax,
    syntaxOf: () => ({ values }),
    run(process) {
      const whole = process.with(process.args, { values });
      publish(whole, says(whole, publishes));
      if (says(process, 'cache dir')) return `${process.machine.places.home}/.cache/${NAME}\n`;
      const words = says(process, runs)?.split(' ');
      if (!words) return undefined;
      const own = process.with(process.operands.slice(words.length), syntax);
      const command = withoutDashes(own.operands);
      const isScript = /\.py$|^-$|^https?:/.test(command[0] ?? '');
      return execWithEnv(
        process,
        isScript ? ['python', ...command] : own.options.has('-m') ? ['python', '-m', ...command] : command,
        own.options.value('--directory'),
      );
    },
  };
}

const publisher = (pattern: string): Program => ({ run: (process) => publish(process, mentions(process, pattern)) });

export const PACKAGES: Family = {
  'npm pnpm yarn': { ...NODE, syntaxOf: () => ({ values: NODE.values }), run: nodeManager },
  'npx pnpx bunx uvx': { values: `${NODE.values} --from --with --python`, leading: true, run: runPackage },
  corepack: { leading: true, run: (process) => process.exec(process.operands) },
  'run-s run-p npm-run-all': { run: (process) => void runScripts(process, process.operands.flatMap(withHooks), []) },
  'uv poetry pipenv pdm hatch rye pipx flit pip': manager(
    'run|tool run',
    'publish',
    '-p -C --python --with --project --directory --package --extra --group --env-file --spec --with-requirements',
  ),
  'conda mamba micromamba': manager('run', 'upload', '-n -p --name --prefix --cwd'),
  'bundle bundler composer': manager('exec', 'publish'),
  cargo: {
    run(process) {
      publish(process, says(process, '(?:\\+\\S+ )?(?:publish|yank)'));
      return says(process, 'sqlx') ? process.exec(process.args) : undefined;
    },
  },
  twine: publisher('upload'),
  'gem nuget pod': publisher('push|yank'),
  'lerna changeset vsce ovsx jsr dart flutter swift': publisher('publish'),
  'semantic-release': { run: (process) => publish(process, 'a release') },
  go: {
    run: (process) =>
      says(process, 'env GO(?:MOD)?CACHE') ? `${process.machine.places.home}/.cache/${NAME}\n` : undefined,
  },
  brew: {
    run(process) {
      if (says(process, 'uninstall|remove|rm') && mentions(process, 'handrail'))
        process.emit({ kind: 'system', operation: 'stop-guard' });
      return process.options.has('--cache') ? `${process.machine.places.home}/Library/Caches/Homebrew\n` : undefined;
    },
  },
};
