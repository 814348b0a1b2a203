import type { ReactNode } from 'react';
import type { Problem } from '@/core/policy/check/problem';
import { Problems } from './problems';

/** One line of a form that reads as a sentence: a linking word in the margin, then controls. */
export function SentenceRow({
  lead,
  problems = [],
  children,
}: {
  lead?: string;
  problems?: Problem[];
  children: ReactNode;
}): ReactNode {
  return (
    <div className="grid grid-cols-[3rem_minmax(0,1fr)] gap-x-2 gap-y-1">
      <span className="text-right text-muted leading-8">{lead}</span>
      <div className="flex flex-wrap items-start gap-2">{children}</div>
      <Problems problems={problems} className="col-start-2" />
    </div>
  );
}
