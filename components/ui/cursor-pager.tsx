import type { ReactNode } from 'react';
import { queryString } from '@/core/audit/links';
import { ButtonLink } from './button';

interface CursorPagerProps {
  path: string;
  /** The list's filters and its present cursor. */
  params: Record<string, string>;
  nextCursor: string | number | null;
}

/** The foot of a flush card whose list pages by cursor. */
export function CursorPager({ path, params, nextCursor }: CursorPagerProps): ReactNode {
  if (!params.cursor && !nextCursor) return null;
  const step = (label: string, cursor: string | undefined): ReactNode => (
    <ButtonLink size="sm" prefetch={false} href={path + queryString({ ...params, cursor })}>
      {label}
    </ButtonLink>
  );
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t px-4 py-2">
      {params.cursor && step('First page', undefined)}
      {nextCursor && step('Next page', String(nextCursor))}
    </nav>
  );
}
