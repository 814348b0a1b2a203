import { basename } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import type { AgentId } from '@/core/protocol/event';
import { AGENTS, readHook } from '@/hook-client/agents/agents';
import { decisionIn, shellPayload, toolPayload } from '../support/agent-payloads';
import { type Case, corpusFiles, fixtureFacts, judgeCall, readCases, wrongAnswers } from '../support/cases';
import { createFixture, FEATURE_BRANCH } from '../support/guard-fixture';

const fixture = createFixture();
afterAll(fixture.remove);

it.each(corpusFiles().map((file) => [basename(file), file]))('gives every case in %s its label', (_name, file) => {
  const cases = readCases(file);
  expect(cases.length).toBeGreaterThan(50);
  expect(wrongAnswers(cases, fixture)).toEqual([]);
});

type Translation = (input: Case['input']) => [tool: string, input: unknown] | undefined;

const prefixed = (prefix: string, text: string) => text.replace(/^/gm, prefix);
const patch = (body: string): ReturnType<Translation> => [
  'apply_patch',
  { command: `*** Begin Patch\n${body}\n*** End Patch` },
];

/** Each agent's own tool for one of Claude Code's. Codex reads and searches through the shell. */
const NATIVE_TOOLS: Record<Exclude<AgentId, 'claude'>, Record<string, Translation>> = {
  codex: {
    Write: (input) => patch(`*** Add File: ${input.file_path}\n${prefixed('+', input.content)}`),
    Edit: (input) =>
      patch(
        `*** Update File: ${input.file_path}\n@@\n${prefixed('-', input.old_string)}\n${prefixed('+', input.new_string)}`,
      ),
  },
  gemini: {
    Read: (input) => ['read_file', input],
    Write: (input) => ['write_file', input],
    Edit: (input) => ['replace', input],
    Grep: ({ pattern, path, glob }) => ['grep_search', { pattern, dir_path: path, include_pattern: glob }],
    WebFetch: ({ url, prompt }) => (url.startsWith('http') ? ['web_fetch', { prompt: `${url} ${prompt}` }] : undefined),
  },
  copilot: {
    Read: (input) => ['view', { path: input.file_path }],
    Write: (input) => ['create', { path: input.file_path, file_text: input.content }],
    Edit: (input) => ['edit', { path: input.file_path, old_str: input.old_string, new_str: input.new_string }],
    Grep: (input) => ['grep', input],
    WebFetch: (input) => ['web_fetch', input],
  },
};

describe.each(Object.keys(NATIVE_TOOLS) as (keyof typeof NATIVE_TOOLS)[])('through the %s adapter', (agent) => {
  function payloadOf({ tool, input }: Case) {
    if (tool === 'Bash') return shellPayload(agent, fixture.fill(input.command), fixture.project);
    const native = NATIVE_TOOLS[agent][tool]?.(fixture.fill(input));
    return native && toolPayload(agent, ...native, fixture.project);
  }

  function answerTo(payload: unknown) {
    const input = readHook(agent, payload);
    if (input.event !== 'before-tool') throw new Error('Not read as a tool call.');
    const { verdict } = judgeCall(input.call, fixtureFacts(fixture));
    const objection = verdict === 'deny' || verdict === 'ask' ? { verdict, reason: 'No.' } : undefined;
    return decisionIn(agent, AGENTS[agent].answer(input, { objection })) ? 'stop' : 'pass';
  }

  it.each(['main', FEATURE_BRANCH])('gives the same stop or pass on %s', (branch) => {
    fixture.switchTo(branch);
    const cases = corpusFiles()
      .flatMap(readCases)
      .filter((each) => (each.branch ?? FEATURE_BRANCH) === branch && payloadOf(each));
    expect(cases.length).toBeGreaterThan(50);
    expect(cases.filter((each) => answerTo(payloadOf(each)) !== each.expect)).toEqual([]);
  });
});
