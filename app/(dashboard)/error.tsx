'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

export default function PageError({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <Page title="Something went wrong" width="narrow">
      <Card>
        <EmptyState
          icon={TriangleAlert}
          title="This page could not be shown"
          action={<Button onClick={() => location.reload()}>Try again</Button>}
        >
          Devices go on enforcing the policy.{' '}
          {error.digest && (
            <>
              If it happens again, search the server’s log for <Code>{error.digest}</Code>.
            </>
          )}
        </EmptyState>
      </Card>
    </Page>
  );
}
