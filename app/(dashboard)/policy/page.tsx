import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Catalogue } from '@/components/policy/catalogue/catalogue';
import { WithPlayground } from '@/components/policy/playground/playground';
import { can } from '@/server/auth/actor';
import { pageActor } from '@/server/auth/page';

export const metadata: Metadata = { title: 'Policy' };

export default async function GuardsPage(): Promise<ReactNode> {
  if (!can(await pageActor(), 'policy:read')) redirect('/policy/effective');
  return (
    <WithPlayground>
      <Catalogue />
    </WithPlayground>
  );
}
