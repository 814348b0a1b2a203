import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort } from './instance';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65_534;

/** The oldest Debian build comes first, since newer servers accept SQL that older ones lack. */
function binaries() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(a) - Number(b)) : [];
  const folders = [...versions.map((version) => join(DEBIAN, version, 'bin')), ...process.env.PATH!.split(delimiter)];
  const found = folders.find((folder) => existsSync(join(folder, 'initdb')));
  if (!found) throw new Error('This needs Postgres 15 or later, with initdb and pg_ctl on PATH.');
  return found;
}

/** A real Postgres server on loopback. Its data is thrown away on `stop`, unless you name a `folder` for it. */
export async function startPostgres({
  folder,
  settings = {},
}: {
  folder?: string;
  settings?: Record<string, string>;
} = {}) {
  const dir = folder ?? mkdtempSync(join(tmpdir(), 'handrail-postgres-'));
  mkdirSync(dir, { recursive: true });
  // Postgres refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (owner) chownSync(dir, owner.uid, owner.gid);
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(binaries(), program), ['-D', join(dir, 'data'), ...args], { ...owner, cwd: dir, stdio: 'pipe' });

  if (!existsSync(join(dir, 'data')))
    run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '-N');
  const port = await freePort();
  const options = Object.entries({ port, listen_addresses: '127.0.0.1', unix_socket_directories: dir, ...settings });
  run(
    'pg_ctl',
    'start',
    '-w',
    '-l',
    join(dir, 'log'),
    '-o',
    options.map(([name, value]) => `-c ${name}=${value}`).join(' '),
  );
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    stop() {
      run('pg_ctl', 'stop', '-m', 'fast');
      if (!folder) rmSync(dir, { recursive: true, force: true });
    },
  };
}
