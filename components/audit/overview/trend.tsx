'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { Histogram as Counts } from '@/core/audit/answers';
import { searchLink } from '@/core/audit/links';
import { Histogram, Legend } from '../histogram';

export function Trend({ histogram }: { histogram: Counts }): ReactNode {
  const router = useRouter();
  return (
    <Card title="Events over time" actions={<Legend histogram={histogram} />}>
      <Histogram histogram={histogram} height={180} onZoom={(range) => router.push(searchLink(range))} />
    </Card>
  );
}
