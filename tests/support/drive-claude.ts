import { randomUUID } from 'node:crypto';
import { type DriveOptions, driveAgent, type ModelApi, sendEvents } from './scripted-model';
import { tool } from './tools';

const blocksOf = (content: any): any[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

function streamOf(block: any, index: number) {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

export const messagesApi: ModelApi = {
  serves: (path) => path === '/v1/messages',
  resultsIn: (request) =>
    request.messages
      .flatMap((message: any) => blocksOf(message.content))
      .filter((block: any) => block.type === 'tool_result')
      .map((block: any) => ({
        id: block.tool_use_id,
        isError: block.is_error === true,
        content: blocksOf(block.content)
          .map((part) => part.text ?? `[${part.type}]`)
          .join('\n'),
      })),
  send(response, request, turn) {
    const content = turn.map((step) =>
      'text' in step
        ? { type: 'text', text: step.text }
        : { type: 'tool_use', id: step.id, name: step.name, input: step.input },
    );
    const stop = {
      stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
      stop_sequence: null,
    };
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: request.model, usage };
    if (!request.stream) {
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ ...message, ...stop, content }));
      return;
    }
    sendEvents(response, [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(streamOf),
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ]);
  },
};

/** Runs the real `claude -p` once. Tools need `args: ['--allowedTools', ...]`, as no one is there to approve them. */
export async function driveClaude(options: DriveOptions) {
  const drive = await driveAgent(messagesApi, options, (url, prompt) => ({
    command: [tool('claude'), '-p', '--output-format', 'stream-json', '--verbose', ...(options.args ?? [])],
    stdin: prompt,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'placeholder', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }));
  const events = drive.stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
  const final = events.findLast((event) => event.type === 'result');
  return { ...drive, events, finalText: final?.result as string | undefined, sessionId: final?.session_id as string };
}
