import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { MarkedText } from '@/components/ui/marked-text';

export interface Rank {
  label: string;
  count: number;
  href: string;
  /** Shown in place of the bare count. */
  note?: string;
}

interface RankingProps {
  title: string;
  description?: string;
  ranks: Rank[];
  /** What a full bar stands for. The largest count unless given. */
  whole?: number;
  empty: string;
}

/** A short list with bars, each row leading to what it counts. */
export function Ranking({ title, description, ranks, whole, empty }: RankingProps): ReactNode {
  const full = whole || Math.max(1, ...ranks.map((rank) => rank.count));
  return (
    <Card title={title} description={description} flush>
      {ranks.length === 0 ? (
        <p className="px-4 py-6 text-center text-muted">{empty}</p>
      ) : (
        <ol aria-label={title} className="grid grid-cols-1 gap-0.5 p-2">
          {ranks.map(({ label, count, href, note }) => (
            <li key={href}>
              <Link
                href={href}
                prefetch={false}
                title={label}
                className="group relative isolate flex h-7 items-center gap-3 rounded-md px-2 hover:bg-subtle"
              >
                <span
                  aria-hidden
                  className="absolute inset-y-0 left-0 -z-10 rounded-md bg-subtle group-hover:bg-hover"
                  style={{ width: `${(100 * count) / full}%` }}
                />
                <span className="truncate">
                  <MarkedText text={label} />
                </span>
                <span className="ml-auto shrink-0 text-muted tabular-nums">{note ?? formatCount(count)}</span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
