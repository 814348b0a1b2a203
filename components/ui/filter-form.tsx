'use client';

import { usePathname, useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { hrefWith } from './href';

const TYPING_PAUSE_MS = 250;

/** Keeps its named fields in the URL as they change, for a server-rendered list. Put it first in a flush card. */
export function FilterForm({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const router = useRouter();
  const path = usePathname();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  function apply(form: HTMLFormElement, delay: number): void {
    clearTimeout(timer.current);
    const href = hrefWith(path, Object.fromEntries(new FormData(form)));
    timer.current = setTimeout(() => router.replace(href, { scroll: false }), delay);
  }

  return (
    <search aria-label={label}>
      <form
        className="flex flex-wrap gap-2 border-b px-4 py-3"
        onChange={(event) => apply(event.currentTarget, event.target instanceof HTMLSelectElement ? 0 : TYPING_PAUSE_MS)}
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget, 0);
        }}
      >
        {children}
      </form>
    </search>
  );
}
