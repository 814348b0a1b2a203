import { Fragment, type ReactNode } from 'react';

/** Labelled values. Those with nothing to show are left out. */
export function Properties({ items }: { items: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-6 gap-y-2">
      {Object.entries(items)
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
