import { promptSecrets } from '@/core/policy/catalogue/session/secrets';
import { findSecrets } from '@/core/secrets/detect';
import { automate } from '../automation';
import { describeSecrets } from './describe-secrets';

export const promptSecretsAutomation = automate(promptSecrets, {
  blocksOnFault: ['prompt'],
  on: {
    prompt({ input, report }) {
      const matches = input.fromAgent ? [] : findSecrets(input.prompt);
      if (matches.length === 0) return undefined;
      const secrets = describeSecrets(matches.map(({ format }) => format));
      const { enforced, reference } = report({ id: 'prompt', action: 'deny', text: `A prompt held ${secrets}` });
      const line = input.prompt.slice(0, matches[0]?.start).split('\n').length;
      const reason =
        `This prompt was not sent: it holds ${secrets}, from line ${line}. Put the value in an environment variable ` +
        `and give the agent its name. The agent's own history on this machine may still have it. ${reference}`;
      return enforced ? { objection: { verdict: 'deny', reason } } : undefined;
    },
  },
});
