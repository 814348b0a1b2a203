import { Webhook } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { plural } from '@/components/ui/format';
import { MarkedText } from '@/components/ui/marked-text';
import { Page } from '@/components/ui/page';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { UrlSearch } from '@/components/ui/url-controls';
import { queryString } from '@/core/audit/links';
import { pageActor } from '@/server/auth/page';
import { deviceQuerySchema } from '@/server/devices/list';
import { listOtherHooks, MAX_LISTED_HOOKS } from '@/server/devices/other-hooks';
import { acceptedParams, type SearchParams } from '../../page-input';

export const metadata: Metadata = { title: 'Other hooks' };

export default async function OtherHooksPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const actor = await pageActor('devices:read');
  const { q } = await acceptedParams(deviceQuerySchema, searchParams);
  const hooks = await listOtherHooks(actor, q);
  return (
    <Page
      title="Other hooks"
      description="What else the fleet's agents run, rarest first."
      back={{ href: '/devices', label: 'Devices' }}
    >
      <div className="flex">
        <UrlSearch label="Search by name or hash" />
      </div>
      <Card flush>
        {hooks.length === 0 ? (
          <EmptyState icon={Webhook} title={q ? 'No hook matches' : 'No device reports another hook'}>
            <Code>handrail doctor --hooks</Code> reviews them on one machine.
          </EmptyState>
        ) : (
          <Table label="Other hooks">
            <thead>
              <tr>
                <Th>Hook</Th>
                <Th>Hash</Th>
                <Th className="text-right">On</Th>
              </tr>
            </thead>
            <tbody>
              {hooks.map(({ name, hash, devices }) => (
                <Tr key={name + hash}>
                  <Td className="wrap-anywhere">
                    <MarkedText text={name} />
                  </Td>
                  <Td className="font-mono text-muted text-xs">{hash.slice(0, 12)}</Td>
                  <Td className="whitespace-nowrap text-right">
                    <Link
                      href={`/devices${queryString({ q: hash })}`}
                      prefetch={false}
                      className="link after:absolute after:inset-0"
                    >
                      {plural(devices, 'device')}
                    </Link>
                  </Td>
                </Tr>
              ))}
            </tbody>
          </Table>
        )}
      </Card>
      {hooks.length === MAX_LISTED_HOOKS && <p className="text-muted">Only the rarest {MAX_LISTED_HOOKS} are shown.</p>}
    </Page>
  );
}
