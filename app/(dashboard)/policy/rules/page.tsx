import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { WithPlayground } from '@/components/policy/playground/playground';
import { PolicyExamples, RuleList } from '@/components/policy/rules/rule-list';
import { pageActor } from '@/server/auth/page';

export const metadata: Metadata = { title: 'Rules' };

export default async function RulesPage(): Promise<ReactNode> {
  await pageActor('policy:read');
  return (
    <WithPlayground>
      <RuleList />
      <PolicyExamples />
    </WithPlayground>
  );
}
