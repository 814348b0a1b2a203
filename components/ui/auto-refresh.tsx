'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** Reloads the page's server data while the tab is visible, never overlapping two reloads. */
export function AutoRefresh({ everyMs }: { everyMs: number }): null {
  const router = useRouter();
  const [pending, start] = useTransition();
  useEffect(() => {
    if (pending) return;
    const timer = setInterval(() => document.hidden || start(() => router.refresh()), everyMs);
    return () => clearInterval(timer);
  }, [router, everyMs, pending]);
  return null;
}
