import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

export default function RecordNotFound(): ReactNode {
  return (
    <Page title="Not found" width="narrow">
      <Card>
        <EmptyState
          icon={SearchX}
          title="Nothing is at this address"
          action={<ButtonLink href="/">Go home</ButtonLink>}
        >
          It may have been removed, or belong to someone else.
        </EmptyState>
      </Card>
    </Page>
  );
}
