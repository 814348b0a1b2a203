import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** Scrolls sideways on a narrow screen. Put it in a flush card. */
export function Table({ label, className, ...rest }: ComponentProps<'table'> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table className={clsx('w-full border-collapse text-left', className)} {...rest} />
    </section>
  );
}

export function Th({ className, ...rest }: ComponentProps<'th'>): ReactNode {
  return (
    <th
      scope="col"
      className={clsx('h-8 whitespace-nowrap px-3 font-medium text-muted text-xs first:pl-4 last:pr-4', className)}
      {...rest}
    />
  );
}

/** A body row. A link in it with the classes `after:absolute after:inset-0` makes the whole row clickable. */
export function Tr({ className, ...rest }: ComponentProps<'tr'>): ReactNode {
  return <tr className={clsx('relative border-t hover:bg-subtle/60', className)} {...rest} />;
}

export function Td({ className, ...rest }: ComponentProps<'td'>): ReactNode {
  return <td className={clsx('px-3 py-2 first:pl-4 last:pr-4', className)} {...rest} />;
}

/** Heads a column of buttons, and is named only for screen readers. */
export function ActionsTh(): ReactNode {
  return (
    <Th>
      <span className="sr-only">Actions</span>
    </Th>
  );
}
