import * as z from 'zod';
import { defineGuard } from '../guard';
import { patternList } from '../tools/settings';

export const SWAP_IDS = [
  'force-with-lease',
  'safe-branch-delete',
  'keep-git-hooks',
  'ignore-scripts',
  'clean-install',
] as const;
export type SwapId = (typeof SWAP_IDS)[number];

export const CHECK_KINDS = ['tests', 'build', 'lint', 'types'] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export const PROJECT_TYPES = ['node', 'python', 'go', 'rust', 'java', 'ruby', 'php', 'terraform', 'docker'] as const;
export type ProjectType = (typeof PROJECT_TYPES)[number];

export const rewriteCalls = defineGuard({
  id: 'rewrite-calls',
  title: 'Rewrite a call',
  description:
    'Swaps a risky form of a command for a safer one. The swaps are built into the client. The result is judged again and the agent is told.',
  group: 'session',
  stops: ['A forced push, which becomes --force-with-lease'],
  allows: ['The same words in a commit message or a script'],
  defaultMode: 'off',
  settings: () =>
    z.strictObject({
      swaps: z.array(z.enum(SWAP_IDS)).default(['force-with-lease']).meta({
        title: 'Swaps',
        description:
          'force-with-lease for a forced push; safe-branch-delete turns -D into -d; keep-git-hooks drops --no-verify; ignore-scripts adds that flag to package installs; clean-install turns a bare npm install into npm ci.',
      }),
    }),
  rules: () => [],
});

export const finishChecks = defineGuard({
  id: 'finish-checks',
  title: 'Finish checks',
  description:
    'If the agent changed code, it must have run the chosen checks successfully since. It is sent back once and never loops. Handrail runs nothing itself.',
  group: 'session',
  stops: ['Finishing after an edit with no test run', 'A test run whose failure a pipe or "|| true" would hide'],
  allows: ['Finishing when only documentation changed'],
  defaultMode: 'off',
  settings: () =>
    z.strictObject({
      require: z.array(z.enum(CHECK_KINDS)).default(['tests']).meta({
        title: 'Required checks',
        description: 'The usual commands of common languages and build tools are recognised.',
        stricter: 'more',
      }),
      alsoCounts: z
        .array(
          z.strictObject({
            check: z.enum(CHECK_KINDS).default('tests').meta({ title: 'Check' }),
            command: z.string().min(1).max(512).meta({ title: 'Command pattern', pattern: 'glob' }),
          }),
        )
        .max(50)
        .default([])
        .meta({
          title: 'Your own commands',
          description:
            'Patterns such as "verify.sh*" that also count as a check. They are never run or shown to the agent.',
          stricter: 'less',
        }),
      notCode: patternList(
        { title: 'Not code', description: 'Changes to these files need no check.', pattern: 'path', stricter: 'less' },
        ['*.{md,mdx,rst,txt,log}', '*.{png,jpg,gif,svg}', 'docs/**', 'LICENSE*'],
      ),
      subagents: z.boolean().default(true).meta({
        title: 'Check subagents too',
        description: 'A subagent that changed code is sent back as well.',
        stricter: 'more',
      }),
    }),
  rules: () => [],
});

export const modelRules = defineGuard({
  id: 'model-rules',
  title: 'Model-judged rules',
  description:
    "Rules in plain language, judged by the developer's own model through Claude Code's prompt hooks. They can only add objections. A model can be wrong or unreachable, and each judgement costs a request.",
  group: 'session',
  advisory: true,
  stops: ['Whatever the model finds to break one of your rules'],
  allows: ['Everything, when the model cannot answer'],
  defaultMode: 'off',
  settings: () =>
    z.strictObject({
      rules: z
        .array(
          z.strictObject({
            name: z
              .string()
              .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'Use lower-case letters, digits and dashes.')
              .meta({ title: 'Name' }),
            on: z.enum(['commands', 'edits', 'all-calls', 'finish']).default('commands').meta({ title: 'Judged on' }),
            rule: z.string().min(1).max(1000).meta({ title: 'Rule', multiline: true }),
          }),
        )
        .max(20)
        .default([])
        .meta({ title: 'Rules', description: 'Such as "A migration must not drop a column".', stricter: 'more' }),
    }),
  rules: () => [],
});

export const sessionContext = defineGuard({
  id: 'session-context',
  title: 'Session context',
  description:
    "Tells the agent the team's conventions and a summary of this policy, at the start and after compaction.",
  group: 'session',
  stops: ['Nothing: it informs'],
  allows: ['Everything'],
  defaultMode: 'off',
  settings: () =>
    z.strictObject({
      policySummary: z.boolean().default(true).meta({
        title: 'Summarise the policy',
        description: 'An agent that knows the rules runs into them less.',
      }),
      conventions: z
        .array(
          z.strictObject({
            text: z.string().min(1).max(2000).meta({ title: 'What the agent is told', multiline: true }),
            repo: z.string().min(1).max(512).default('*').meta({ title: 'Repository', pattern: 'glob' }),
            projectType: z
              .enum(['any', ...PROJECT_TYPES])
              .default('any')
              .meta({ title: 'Project type' }),
          }),
        )
        .max(50)
        .default([])
        .meta({
          title: 'Conventions',
          description: 'Each is given where both its repository and its project type fit.',
        }),
    }),
  rules: () => [],
});
