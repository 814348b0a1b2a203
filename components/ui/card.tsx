import { clsx } from 'clsx';
import type { ReactNode } from 'react';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the children, for a table or list that runs to the edges. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  return (
    <section className={clsx('min-w-0 rounded-lg border bg-surface', flush && 'overflow-clip', className)}>
      {title && (
        <div className={clsx('flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3', children && 'border-b')}>
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="font-semibold text-base">{title}</h2>
            {description && <div className="text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && (flush ? children : <div className="p-4">{children}</div>)}
    </section>
  );
}
