'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { formatRelative } from './format';

const TICK_MS = 30_000;
const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** Shows "5m ago", or with `exact` the time in the reader's zone, which only the browser knows. */
export function Time({ value, exact }: { value: Date | string | number; exact?: boolean }): ReactNode {
  const tick = useSyncExternalStore(
    subscribe,
    () => Math.floor(Date.now() / TICK_MS),
    () => undefined,
  );
  const date = new Date(value);
  const full = tick === undefined ? `${date.toISOString().slice(0, 19).replace('T', ' ')} UTC` : LOCAL.format(date);
  return (
    <time
      dateTime={date.toISOString()}
      title={full}
      className="whitespace-nowrap tabular-nums"
      suppressHydrationWarning
    >
      {exact ? full : formatRelative(date.getTime(), Date.now())}
    </time>
  );
}
