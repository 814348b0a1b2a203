import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-base tracking-tight">
      <svg viewBox="0 0 24 24" aria-hidden="true" className="size-6">
        <rect width="24" height="24" rx="6" className="fill-accent" />
        <path
          d="M5 12.5 19 6.5M8.5 11v7M15.5 8v10"
          strokeWidth="2"
          strokeLinecap="round"
          className="stroke-on-accent"
        />
      </svg>
      Handrail
    </span>
  );
}
