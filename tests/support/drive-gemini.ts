import { type DriveOptions, driveAgent, type ModelApi, sendEvents } from './scripted-model';
import { tool } from './tools';

/** What `~/.gemini/settings.json` needs for a run with an API key, no telemetry and no update check. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const generateContentApi: ModelApi = {
  serves: (path) => /generateContent$/i.test(path),
  resultsIn: (request) =>
    request.contents
      .flatMap((content: any) => content.parts)
      .flatMap((part: any) => part.functionResponse ?? [])
      .map(({ id, response }: any) => ({
        id,
        isError: 'error' in response,
        content: response.error ?? response.output,
      })),
  send(response, _request, turn, path) {
    const parts = turn.map((step) =>
      'text' in step ? step : { functionCall: { id: step.id, name: step.name, args: step.input } },
    );
    const answer = { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
    if (path.endsWith(':streamGenerateContent')) sendEvents(response, [answer]);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  },
};

/** Runs the real `gemini -p` once, approving every tool, so that only a hook can stop a call. */
export function driveGemini(options: DriveOptions) {
  return driveAgent(generateContentApi, options, (url, prompt) => ({
    command: [tool('gemini'), '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', ...(options.args ?? []), '-p', prompt],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'placeholder',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
  }));
}
