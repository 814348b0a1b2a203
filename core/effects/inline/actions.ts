import { DOWNLOADED, hasUnknown, OPAQUE } from '@/core/shell/marks';
import { runQuery } from '../programs/queries';
import { subject } from './helpers';
import type { Entry, Invocation } from './library';
import { runInline } from './run-inline';
import { option, textValue, UNKNOWN, type Value } from './value';

const MAKES_TEMP_FOLDER = /mkdtemp|mktmpdir|TemporaryDirectory|tmp_path|tmpdir/;

/** In a script on disk, what cannot be worked out is the script's own business, and loading `.env` is normal. */
const isOnDisk = ({ library }: Invocation): boolean => library.process.frame.script === 'on-disk';

function pathsOf(call: Invocation, value: Value): string[] {
  return isOnDisk(call) ? value.texts.filter((path) => !hasUnknown(path)) : value.texts;
}

function remove(call: Invocation, recursive: boolean): void {
  const values = call.library.language === 'perl' ? call.args : [option(call.all, 'path') ?? subject(call)];
  // Code that makes a temp folder and then deletes something that cannot be traced is cleaning up after itself.
  const cleansUp = (path: string): boolean => path.startsWith(OPAQUE) && MAKES_TEMP_FOLDER.test(call.library.code);
  for (const path of values.flatMap((value) => pathsOf(call, value))) {
    if (!cleansUp(path)) call.library.process.remove(path, { recursive });
  }
}

function read(call: Invocation, value: Value): Value {
  const { process } = call.library;
  if (/^https?:/.test(value.texts[0] ?? '')) return textValue(DOWNLOADED);
  return textValue(
    pathsOf(call, value)
      .map((path) => process.read(path, isOnDisk(call) ? 'use' : 'read'))
      .join('') || OPAQUE,
  );
}

function write(call: Invocation, value: Value, contents?: Value): void {
  const operation = /append/i.test(call.name) ? 'append' : 'write';
  for (const path of pathsOf(call, value)) call.library.process.write(path, { operation, text: contents?.texts[0] });
}

function open(call: Invocation): Value | undefined {
  const { args, owner, all, library } = call;
  let [path = UNKNOWN, mode = option(all, 'mode')] = args;
  if (library.language === 'perl') {
    const [, symbols = '', rest = ''] = /^\s*([+<>|-]*)\s*(.*)/s.exec(args[1]?.texts[0] ?? '') ?? [];
    if (symbols.includes('|') || rest.endsWith('|'))
      return textValue(library.process.shell(args[2]?.texts[0] ?? rest.replace(/\|$/, '')));
    [path, mode] = [args[2] ?? textValue(rest), textValue(symbols.includes('>') ? 'w' : 'r')];
  } else if (!owner.texts.every(hasUnknown)) [path, mode] = [owner, args[0] ?? mode];
  if (!/^[rbt]*[wax+][bt+]*$/.test(mode?.texts[0] ?? '')) return read(call, path);
  write(call, path);
  return undefined;
}

/** One string goes to a shell. A list, or several strings, is a program and its arguments. */
function start(call: Invocation): Value | undefined {
  const { args, all, library, name } = call;
  const [first = option(all, 'args') ?? option(all, 'cmd'), ...rest] = args;
  if (!first) return undefined;
  const cwd = (option(all, 'cwd') ?? option(all, 'chdir'))?.texts[0];
  const child = { cwd, stdin: option(all, 'input')?.texts[0] ?? OPAQUE, typed: true };
  const takesWords = /perl|ruby/.test(library.language) || /\.(?:exec|spawn)l/.test(name);
  const more = rest.flatMap((arg) =>
    arg.items ? arg.items.filter((item) => item.key === undefined) : takesWords ? [arg] : [],
  );
  const words = [...(first.items ?? [first]), ...more.slice(/^os\.exec/.test(name) ? 1 : 0)];
  if (isOnDisk(call) && words.some((word) => word.texts.some(hasUnknown))) return undefined;
  if (words.length === 1)
    return textValue(first.texts.map((command) => library.process.shell(command, child)).join(''));
  return textValue(
    library.process.exec(
      words.flatMap((word) => word.texts),
      child,
    ),
  );
}

function evaluate({ library, args }: Invocation): void {
  for (const code of args[0]?.texts ?? [])
    runInline(library.language, library.process.machine.reveal(code), library.process, library.inputs);
}

const viaProgram =
  (...program: string[]): Entry[1] =>
  (call) => {
    const paths = (call.args.length > 1 ? call.args.slice(0, 2) : [call.owner, ...call.args]).map(
      (value) => pathsOf(call, value)[0],
    );
    if (paths.every((path) => path !== undefined)) call.library.process.exec([...program, '--', ...paths]);
  };

function query(call: Invocation): void {
  if (isOnDisk(call) || call.library.code.includes(':memory:')) return;
  for (const sql of call.args[0]?.texts ?? []) runQuery(sql, call.library.process);
}

/** Functions that delete, open files or start processes. The first match counts. */
export const ACTIONS: Entry[] = [
  [
    /(?:^|\.)(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync|\.sync)?|emptyDir(?:Sync)?|send2trash)$|^fs-extra\.remove(?:Sync)?$/,
    (call) => remove(call, true),
  ],
  [
    /(?:^|\.)(?:rm|rmSync|rm_f|rmdir|rmdirSync|unlink|unlinkSync)$|^(?:os|Deno)\.remove(?:Sync)?$|^File\.delete$/,
    (call) => remove(call, (option(call.all, 'recursive')?.name ?? 'false') !== 'false'),
  ],
  [
    /^(?:(?:io|codecs|File|fs|fs\.promises|gzip)\.)?(?:f?open|openSync)$|^\w*\.open$(?<!(?:URI|webbrowser)\.open)|^File\.new$/,
    open,
  ],
  [/\.(?:read_text|read_bytes)$/, (call) => read(call, call.owner)],
  [/\.(?:write_text|write_bytes)$/, (call) => write(call, call.owner, call.args[0])],
  [
    /(?:^|\.)(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|file_get_contents|readfile|read_file|slurp)$|^(?:File|IO)\.(?:read|binread|readlines|foreach)$|^Bun\.file$/,
    (call) => (call.args[0]?.name === '0' ? textValue(call.library.inputs.stdin ?? OPAQUE) : read(call, subject(call))),
  ],
  [
    /^\w*\.read$|(?:^|\.)read_(?:csv|table|json)$/,
    (call) =>
      call.args[0] && /[./]/.test(call.args[0].texts[0] ?? '') ? read(call, call.args[0]) : { texts: call.owner.texts },
  ],
  [/(?:^|\.)dotenv_values$/, (call) => read(call, call.args[0] ?? textValue('.env'))],
  [
    /(?:^|\.)(?:(?:write|append|output)(?:Text)?(?:File|Json)(?:Sync)?|createWriteStream|file_put_contents|truncateSync)$|^(?:File|IO|Bun)\.write$|^(?:os|File)\.truncate$/,
    (call) => write(call, subject(call), call.args[1]),
  ],
  [
    /(?:^|\.)(?:copyFile(?:Sync)?|cpSync|copyfile|copy2|copytree)$|^(?:shutil\.copy|FileUtils\.(?:cp|cp_r|copy)|copy)$/,
    viaProgram('cp', '-r'),
  ],
  [/(?:^|\.)(?:rename|renameSync)$|^(?:shutil\.move|os\.replace|FileUtils\.(?:mv|move)|move)$/, viaProgram('mv')],
  [/^(?:eval|Function|instance_eval|vm\.runIn\w+|load|loadstring)$/, evaluate],
  [/^exec$/, (call) => (call.library.language === 'python' ? evaluate(call) : start(call))],
  [
    /(?:^|\.)(?:system|popen[23]?|execSync|execFile(?:Sync)?|spawn(?:Sync)?|shell_exec|passthru|proc_open|Popen|check_call|check_output|get(?:status)?output|execa(?:Sync|Command)?|capture[23]e?)$|^(?:subprocess\.)?(?:run|call)$|^child_process\.exec$|^os\.(?:exec[lv]p?e?|execute)$|^(?:Bun\.)?\$$|^Deno\.(?:Command|run)$/,
    start,
  ],
  [/\.(?:execute|executescript|exec|query|run|do|\$executeRaw(?:Unsafe)?)$/, query],
  [
    /\.(?:drop_all|dropDatabase|drop_database|flushall|flushdb)$/,
    (call) => (isOnDisk(call) ? undefined : call.library.process.harmData('drop', call.name.replace(/.*\./, ''))),
  ],
];
