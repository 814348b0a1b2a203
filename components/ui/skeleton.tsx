import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** A placeholder while data loads; give it a height. */
export function Skeleton({ className }: { className: string }): ReactNode {
  return <div aria-hidden className={clsx('rounded-md bg-hover motion-safe:animate-pulse', className)} />;
}
