import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Backtest } from '@/components/policy/backtest/backtest';
import { pageActor } from '@/server/auth/page';

export const metadata: Metadata = { title: 'Backtest' };

export default async function BacktestPage(): Promise<ReactNode> {
  await pageActor('policy:read');
  return <Backtest />;
}
