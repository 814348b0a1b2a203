import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { json, text } from 'node:stream/consumers';

export type Step = { name: string; input?: unknown } | { text: string };

export interface ToolResult {
  id: string;
  name: string;
  input: unknown;
  /** False when the turn ended before the result reached the model. */
  answered: boolean;
  isError?: boolean;
  content?: string;
}

export type Issued = ToolResult | { text: string };

/** One vendor's model API. */
export interface ModelApi {
  serves(path: string): boolean;
  resultsIn(request: any): { id: string; content: string; isError?: boolean }[];
  send(response: ServerResponse, request: any, turn: Issued[], path: string): void;
}

export interface DriveOptions {
  home: string;
  project: string;
  /** One model turn each: a tool call, several at once, or text that ends the turn. The calls really run. */
  calls: (Step | Step[])[];
  prompt?: string;
  args?: string[];
  env?: Record<string, string>;
  /** Answers requests that offer no tools, such as those of prompt hooks. */
  sideReply?: (request: any) => string;
  /** A command to run the agent under, such as one that enters a mount namespace. */
  wrapper?: string[];
}

export interface Drive {
  exitCode: number | null;
  stdout: string;
  stderr: string;
  results: ToolResult[];
  /** Everything that the model was sent. */
  requests: any[];
  unusedTurns: number;
}

export function sendEvents(response: ServerResponse, events: any[]) {
  const frame = (event: any) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(frame).join(''));
}

let callCount = 0;

async function startModel(api: ModelApi, { calls, sideReply = () => '{"ok":true}' }: DriveOptions) {
  const turns = [...calls];
  const requests: any[] = [];
  const results: ToolResult[] = [];

  function issue(step: Step): Issued {
    if ('text' in step) return step;
    const call = { id: `toolu_mock_${++callCount}`, name: step.name, input: step.input ?? {}, answered: false };
    results.push(call);
    return call;
  }

  const server = createServer(async (incoming, response) => {
    const path = incoming.url!.split('?')[0]!;
    if (incoming.method !== 'POST' || !api.serves(path)) return void response.writeHead(404).end();
    const request: any = await json(incoming);
    requests.push(request);
    for (const { id, ...result } of api.resultsIn(request)) {
      const call = results.find((candidate) => id.endsWith(candidate.id) && !candidate.answered);
      if (call) Object.assign(call, result, { answered: true });
    }
    const steps = request.tools?.length ? (turns.shift() ?? { text: 'done' }) : { text: sideReply(request) };
    api.send(response, request, [steps].flat().map(issue), path);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, turns, requests, results, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Runs a real agent once, with a clean environment, against a scripted model on loopback. */
export async function driveAgent(
  api: ModelApi,
  options: DriveOptions,
  launch: (url: string, prompt: string) => { command: string[]; env: Record<string, string>; stdin?: string },
): Promise<Drive> {
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some((address) => !address.internal))) {
    throw new Error('Real agents run only where there is no network but loopback. Use `npm run test:agents`.');
  }
  const { server, url, turns, requests, results } = await startModel(api, options);
  try {
    const { command, env, stdin = '' } = launch(url, options.prompt ?? 'Run the scripted steps.');
    const [program, ...args] = [...(options.wrapper ?? []), ...command];
    const child = spawn(program!, args, {
      cwd: options.project,
      timeout: 110_000,
      killSignal: 'SIGKILL',
      env: { HOME: options.home, PATH: process.env.PATH, ...env, ...options.env },
    });
    // An agent that exits before it reads the prompt shows that in its exit code.
    child.stdin.on('error', () => {}).end(stdin);
    const [stdout, stderr, [exitCode]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { exitCode, stdout, stderr, results, requests, unusedTurns: turns.length };
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
