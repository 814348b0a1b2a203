import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { DeliveryEntry } from '@/server/notifications/delivery-log';

const STATUS_TONES = { delivered: 'success', pending: 'warning', failed: 'danger' } as const;

export function DeliveryLog({ deliveries }: { deliveries: DeliveryEntry[] }): ReactNode {
  return (
    <Card flush title="Delivery log" description="The latest messages. A failed one is tried eight times over a day.">
      <Table label="Deliveries">
        <thead>
          <tr>
            <Th>When</Th>
            <Th>Message</Th>
            <Th className="max-md:hidden">Channel</Th>
            <Th>Status</Th>
            <Th className="text-right max-md:hidden">Attempts</Th>
          </tr>
        </thead>
        <tbody>
          {deliveries.map((delivery) => (
            <Tr key={delivery.id}>
              <Td className="text-muted">
                <Time value={delivery.createdAt} />
              </Td>
              <Td className="wrap-anywhere">
                {delivery.title}
                {delivery.lastError && (
                  <span className="block text-danger text-xs">
                    {delivery.lastError}{' '}
                    {delivery.status === 'pending' && (
                      <>
                        Next try <Time value={delivery.dueAt} />.
                      </>
                    )}
                  </span>
                )}
              </Td>
              <Td className="max-md:hidden">{delivery.channel}</Td>
              <Td>
                <Badge tone={STATUS_TONES[delivery.status]} className="capitalize">
                  {delivery.status}
                </Badge>
              </Td>
              <Td className="text-right tabular-nums max-md:hidden">{delivery.attempts}</Td>
            </Tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
