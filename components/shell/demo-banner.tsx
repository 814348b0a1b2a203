import type { ReactNode } from 'react';

export function DemoBanner(): ReactNode {
  return (
    <aside aria-label="Demo" className="bg-warning-soft px-4 py-1.5 text-center text-warning text-xs">
      <strong className="font-semibold">Demo.</strong> The people, devices and events are generated, and everything is
      deleted when it stops.
    </aside>
  );
}
