import { promptSecrets } from '@/core/policy/catalogue/session/secrets';
import { findSecrets } from '@/core/secrets/detect';
import type { Outcome } from '../../agents/hook';
import { indirectCalls } from '../../agents/indirect-calls';
import { automate, type Turn } from '../automation';
import { describeSecrets } from './describe-secrets';

const MAX_MENTIONED_BYTES = 4 * 1024 * 1024;

function checkText({ input, report }: Turn<unknown, 'prompt'>): Outcome | undefined {
  const matches = findSecrets(input.prompt);
  if (matches.length === 0) return undefined;
  const secrets = describeSecrets(matches.map(({ format }) => format));
  const { enforced, reference } = report({ id: 'prompt', action: 'deny', text: `A prompt held ${secrets}` });
  const line = input.prompt.slice(0, matches[0]?.start).split('\n').length;
  const reason =
    `This prompt was not sent: it holds ${secrets}, from line ${line}. Put the value in an environment variable ` +
    `and give the agent its name. The agent's own history on this machine may still have it. ${reference}`;
  return enforced ? { objection: { verdict: 'deny', reason } } : undefined;
}

/** A mentioned file goes out with the prompt, past every tool hook. */
function checkMentions({ input, facts, report }: Turn<unknown, 'prompt'>): Outcome | undefined {
  for (const call of input.prompt.includes('@') ? indirectCalls(input, facts) : []) {
    const [path] = call.kind === 'read' && call.tool === '@mention' ? call.paths : [];
    const matches = path ? findSecrets(facts.readText(path, MAX_MENTIONED_BYTES) ?? '') : [];
    if (matches.length === 0) continue;
    const secrets = describeSecrets(matches.map(({ format }) => format));
    const { enforced, reference } = report({
      id: 'mention',
      action: 'deny',
      text: `Found ${secrets} in a mentioned file`,
      call,
    });
    const reason = `This prompt was not sent: ${path} holds ${secrets}. Name the file without the @, and the agent reads a redacted copy. ${reference}`;
    if (enforced) return { objection: { verdict: 'deny', reason } };
  }
  return undefined;
}

export const promptSecretsAutomation = automate(promptSecrets, {
  blocksOnFault: ['prompt'],
  on: { prompt: (turn) => (turn.input.fromAgent ? undefined : (checkText(turn) ?? checkMentions(turn))) },
});
