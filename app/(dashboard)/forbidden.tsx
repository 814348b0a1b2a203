import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function Forbidden(): ReactNode {
  return (
    <EmptyState
      icon={Lock}
      title="Your role cannot open this page"
      action={<ButtonLink href="/">Go to the home page</ButtonLink>}
    >
      Ask an admin if you need it.
    </EmptyState>
  );
}
