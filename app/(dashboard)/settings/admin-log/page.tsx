import { Download, SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import * as z from 'zod';
import { LogList } from '@/components/admin-log/log-list';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterForm } from '@/components/ui/filter-form';
import { hrefWith } from '@/components/ui/href';
import { Input, Select } from '@/components/ui/inputs';
import { Pager } from '@/components/ui/pager';
import { loggedActions, logQuerySchema, searchAdminLog } from '@/server/admin-log/search';
import { pageActor } from '@/server/auth/page';
import { pageQuery, type QueryProps } from '@/server/http/page-query';

export const metadata: Metadata = { title: 'Admin log' };

const PERIODS = { '24h': 'Last 24 hours', '7d': 'Last 7 days', '30d': 'Last 30 days', '90d': 'Last 90 days' };

const querySchema = logQuerySchema.omit({ to: true }).extend({ from: z.enum(Object.keys(PERIODS)).optional() });

export default async function AdminLogPage(props: QueryProps): Promise<ReactNode> {
  const actor = await pageActor('admin-log:read');
  const query = await pageQuery(querySchema, props);
  const [{ entries, nextCursor }, actions] = await Promise.all([searchAdminLog(actor, query), loggedActions(actor)]);
  const { q, action, from } = query;
  return (
    <Card
      title="Admin log"
      description="Every change and sign-in, with who made it and what it replaced."
      actions={['csv', 'jsonl'].map((format) => (
        <a key={format} download href={hrefWith('/api/v1/admin-log/export', { q, action, from, format })} className={buttonClass()}>
          <Download aria-hidden /> Export {format.toUpperCase()}
        </a>
      ))}
      flush
    >
      <FilterForm label="Admin log">
        <Input type="search" name="q" aria-label="Search the admin log" placeholder="Search people, targets and values" defaultValue={q} className="flex-1 basis-56" />
        <Select name="action" aria-label="Action" defaultValue={action} className="max-w-48">
          <option value="">Any action</option>
          {actions.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Select name="from" aria-label="Period" defaultValue={from}>
          <option value="">Any time</option>
          {Object.entries(PERIODS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </FilterForm>
      {entries.length > 0 ? (
        <LogList entries={entries} />
      ) : (
        <EmptyState icon={SearchX} title="No entry matches">
          Try fewer words or a longer period.
        </EmptyState>
      )}
      <Pager path="/settings/admin-log" query={query} nextCursor={nextCursor} />
    </Card>
  );
}
