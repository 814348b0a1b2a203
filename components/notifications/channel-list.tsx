import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { ActionsTh, Table, Td, Th, Tr } from '@/components/ui/table';
import { NOTIFICATION_TOPICS } from '@/core/notifications';
import type { ChannelSummary } from '@/server/notifications/channels';
import { AddChannel } from './add-channel';
import { ChannelActions } from './channel-actions';

export function ChannelList({ channels, editable }: { channels: ChannelSummary[]; editable: boolean }): ReactNode {
  return (
    <Card
      flush
      title="Channels"
      description="Where requests, reviews and alerts are sent."
      actions={editable && <AddChannel />}
    >
      {channels.length === 0 ? (
        <EmptyState icon={Bell} title="No channels yet">
          Add a Slack channel or a signed webhook, so that approvers hear of a request within seconds.
        </EmptyState>
      ) : (
        <Table label="Notification channels">
          <thead>
            <tr>
              <Th>Name</Th>
              <Th className="max-sm:hidden">Destination</Th>
              <Th className="max-md:hidden">Receives</Th>
              {editable && <ActionsTh />}
            </tr>
          </thead>
          <tbody>
            {channels.map((channel) => (
              <Tr key={channel.id}>
                <Td className="font-medium">{channel.name}</Td>
                <Td className="whitespace-nowrap text-muted max-sm:hidden">
                  {channel.type === 'slack' ? 'Slack' : 'Webhook'} · {channel.host}
                </Td>
                <Td className="max-md:hidden">
                  <div className="flex flex-wrap gap-1">
                    {channel.kinds.map((kind) => (
                      <Badge key={kind}>{NOTIFICATION_TOPICS[kind].title}</Badge>
                    ))}
                  </div>
                </Td>
                {editable && (
                  <Td>
                    <ChannelActions channel={channel} />
                  </Td>
                )}
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
