import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Problem } from '@/core/policy/check/problem';

/** Problems beside the control that they are about. */
export function Problems({ problems, className }: { problems: Problem[]; className?: string }): ReactNode {
  const levels = new Map(problems.map(({ message, level }) => [message, level]));
  return [...levels].map(([message, level]) => (
    <p
      key={message}
      className={clsx('wrap-anywhere text-xs', level === 'error' ? 'text-danger' : 'text-warning', className)}
    >
      {message}
    </p>
  ));
}
