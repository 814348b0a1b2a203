import Link from 'next/link';
import type { ReactNode } from 'react';

/** Looks like `Segmented`, for a choice that lives in the URL. */
export function LinkGroup({
  label,
  links,
}: {
  label: string;
  links: { href: string; label: string; current: boolean }[];
}): ReactNode {
  return (
    <nav aria-label={label} className="inline-flex w-fit max-w-full flex-wrap rounded-md bg-hover p-0.5">
      {links.map((link) => (
        <Link
          key={link.href}
          href={link.href}
          aria-current={link.current || undefined}
          className="flex h-6 items-center whitespace-nowrap rounded-sm px-2 font-medium text-muted text-xs tabular-nums hover:text-fg aria-[current]:bg-surface aria-[current]:text-fg aria-[current]:shadow-xs"
        >
          {link.label}
        </Link>
      ))}
    </nav>
  );
}
