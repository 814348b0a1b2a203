import type { ReactNode } from 'react';
import { EntryPage } from '@/components/shell/entry-page';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <EntryPage title="There is no such page" description="Check the address, or start again from the dashboard.">
      <ButtonLink href="/" variant="primary">
        Open the dashboard
      </ButtonLink>
    </EntryPage>
  );
}
