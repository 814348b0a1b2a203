import { dirname, join, resolve } from 'node:path';
import type { Call } from '@/core/effects/call';
import type { Facts } from '@/core/effects/facts';
import type { AgentId } from '@/core/protocol/event';
import type { HookInput } from './hook';

/** Claude Code follows imports five files deep. */
const MAX_IMPORT_DEPTH = 5;
const MAX_INSTRUCTION_BYTES = 4 * 1024 * 1024;

/** The instruction files that may import others, in each folder from the working one upwards, and in the home folder. */
const INSTRUCTIONS: Partial<Record<AgentId, { project: string[]; user: string[] }>> = {
  claude: {
    project: ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/rules'],
    user: ['.claude/CLAUDE.md', '.claude/rules'],
  },
  gemini: { project: ['GEMINI.md'], user: ['.gemini/GEMINI.md'] },
  copilot: {
    project: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'],
    user: ['.copilot/copilot-instructions.md'],
  },
};

const MENTION = /(?<![\w@./-])@(?:"([^"\n]{1,1024})"|((?:\\ |\S){1,1024}))/g;
const CODE = /^ {0,3}(?:```|~~~).*?(?:^ {0,3}(?:```|~~~)|$(?!.))|`[^`\n]*`/gms;

/** Gemini CLI has already appended the mentioned files to the prompt that its hook sees. */
const APPENDED_FILES = '\n--- Content from referenced files ---';

/** The files that `@path` names in a text. Only those that exist count: `@types/node` and `@someone` are just words. */
function mentionedFiles(text: string, folder: string, facts: Facts): string[] {
  const names = new Set<string>();
  for (const [, quoted, bare = ''] of text.matchAll(MENTION)) {
    const name = quoted ?? bare.replaceAll('\\ ', ' ');
    // The name may be followed by a range of lines, or by the sentence's own punctuation.
    names
      .add(name)
      .add(name.replace(/#.*/, ''))
      .add(name.replace(/[^\p{L}\p{N}_]{1,16}$/u, ''));
  }
  const paths = [...names].map((name) =>
    name.startsWith('~/') ? join(facts.home, name.slice(2)) : resolve(folder, name),
  );
  return [...new Set(paths)].filter((path) => facts.kind(path) === 'file');
}

function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

function markdownAt(path: string, facts: Facts, depth = 0): string[] {
  const kind = facts.kind(path);
  if (kind === 'file') return path.endsWith('.md') ? [path] : [];
  if (kind !== 'folder' || depth >= MAX_IMPORT_DEPTH) return [];
  return (facts.list(path) ?? []).flatMap((name) => markdownAt(join(path, name), facts, depth + 1));
}

function importedFiles(input: HookInput, facts: Facts): string[] {
  const { project = [], user = [] } = INSTRUCTIONS[input.agent] ?? {};
  const folders = new Set([...foldersUpFrom(resolve(input.cwd)), ...foldersUpFrom(facts.startDir)]);
  const roots = new Set([
    ...[...folders].flatMap((folder) => project.map((name) => join(folder, name))),
    ...user.map((name) => join(facts.home, name)),
  ]);
  const imported = new Set<string>();
  let level = [...roots].flatMap((root) => markdownAt(root, facts));
  for (let depth = 0; depth < MAX_IMPORT_DEPTH; depth++) {
    level = level.flatMap((file) => {
      const prose = (facts.readText(file, MAX_INSTRUCTION_BYTES) ?? '').replace(CODE, ' ');
      const found = mentionedFiles(prose, dirname(file), facts).filter((path) => !imported.has(path));
      for (const path of found) imported.add(path);
      return found;
    });
  }
  return [...imported];
}

/**
 * What else must be judged with a hook's input: the further targets of a tool that takes several, and
 * the files that a prompt pulls in by `@path` or through an instruction file, which no tool hook sees.
 */
export function indirectCalls(input: HookInput, facts: Facts): Call[] {
  if (input.event === 'before-tool') return input.also ?? [];
  // Codex only completes a mention to a path; the model then reads it with a tool.
  if (input.event !== 'prompt' || input.fromAgent || input.agent === 'codex') return [];
  const read = (path: string, tool: string): Call => ({ kind: 'read', paths: [path], tool, cwd: input.cwd });
  const [typed = ''] = input.agent === 'gemini' ? input.prompt.split(APPENDED_FILES) : [input.prompt];
  return [
    ...mentionedFiles(typed, input.cwd, facts).map((path) => read(path, '@mention')),
    ...importedFiles(input, facts).map((path) => read(path, '@import')),
  ];
}

/** The start of what Claude Code tells the model when one of its own deny rules refused a call before any hook. */
const NATIVE_REFUSAL = /^<tool_use_error>[^<]{0,200}denied by your permission settings/;

/** Calls that the agent refused by itself. There is nothing left to stop, but they belong in the audit trail. */
export function refusedCalls(input: HookInput): Call[] {
  if (input.event !== 'tool-batch') return [];
  return input.results
    .filter(({ output }) => typeof output === 'string' && NATIVE_REFUSAL.test(output))
    .map(({ call }) => call);
}

/** Opens the reason for refusing a prompt, which the person may not connect with any file. */
export function explainRoute({ tool }: Call): string {
  if (tool === '@mention') return 'This prompt would send a file by its @mention. Leave out the @ to only name it.\n';
  return tool === '@import'
    ? 'An instruction file such as CLAUDE.md imports a file by @path. Remove that import.\n'
    : '';
}
