'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** Next answers a failed refresh by loading the page anew, which in a restart would leave the browser's error page. */
function isServerUp(): Promise<boolean> {
  return fetch('/api/health', { cache: 'no-store' }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Reloads the page's server data while the tab is visible, never overlapping two reloads. */
export function AutoRefresh({ everyMs }: { everyMs: number }): null {
  const router = useRouter();
  const [pending, start] = useTransition();
  useEffect(() => {
    if (pending) return;
    let active = true;
    const timer = setInterval(async () => {
      if (!document.hidden && (await isServerUp()) && active) start(() => router.refresh());
    }, everyMs);
    return () => {
      active = false;
      clearInterval(timer);
    };
  }, [router, everyMs, pending]);
  return null;
}
