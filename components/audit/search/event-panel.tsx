'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { useSearch } from './use-search';

/** One event beside the list, which keeps its place and the pages it has loaded. */
export function EventPanel({ id, title, children }: { id: string; title: string; children: ReactNode }): ReactNode {
  const search = useSearch();
  return (
    <Dialog
      shape="side"
      title={title}
      open={search.state.event === id}
      onOpenChange={() => search.change({ event: undefined })}
      description={
        <Link href={`/audit/${id}`} className="link">
          Open as a page
        </Link>
      }
    >
      {children}
    </Dialog>
  );
}
