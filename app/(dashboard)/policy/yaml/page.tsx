import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { WithPlayground } from '@/components/policy/playground/playground';
import { YamlView } from '@/components/policy/yaml/yaml-view';
import { pageActor } from '@/server/auth/page';

export const metadata: Metadata = { title: 'Policy as YAML' };

export default async function YamlPage(): Promise<ReactNode> {
  await pageActor('policy:read');
  return (
    <WithPlayground>
      <YamlView />
    </WithPlayground>
  );
}
