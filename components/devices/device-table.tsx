import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { MarkedText } from '@/components/ui/marked-text';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { DeviceView } from '@/server/devices/view';
import { DeviceOwner, DeviceStatus } from './device-status';

export function DeviceTable({ devices }: { devices: DeviceView[] }): ReactNode {
  return (
    <Table label="Devices" className="whitespace-nowrap [&_tr>*:not(:first-child)]:pl-0">
      <thead>
        <tr>
          <Th>Device</Th>
          <Th>Status</Th>
          <Th>Owner</Th>
          <Th>Policy</Th>
          <Th>Mode</Th>
          <Th>System</Th>
          <Th>Agents</Th>
          <Th>Client</Th>
          <Th className="text-right">Queue</Th>
          <Th className="text-right">Last seen</Th>
        </tr>
      </thead>
      <tbody>
        {devices.map((device) => (
          <DeviceRow key={device.id} device={device} />
        ))}
      </tbody>
    </Table>
  );
}

function DeviceRow({ device }: { device: DeviceView }): ReactNode {
  return (
    <Tr>
      <Td>
        <span className="flex max-w-48 items-center gap-1.5">
          <Link
            href={`/devices/${device.id}`}
            prefetch={false}
            className="truncate font-medium after:absolute after:inset-0"
          >
            <MarkedText text={device.hostname || 'Unnamed'} />
          </Link>
          {device.ephemeral && <Badge>Short-lived</Badge>}
        </span>
      </Td>
      <Td>
        <DeviceStatus device={device} />
      </Td>
      <Td className="max-w-60">
        <DeviceOwner device={device} />
      </Td>
      <Td className="tabular-nums">
        {device.policyVersion === null ? <span className="text-muted">None</span> : `v${device.policyVersion}`}
      </Td>
      <Td className={device.mode === 'managed' ? '' : 'text-muted'}>
        {device.mode === 'managed' ? 'Managed' : 'User'}
      </Td>
      <Td className="max-w-28 truncate text-muted 2xl:max-w-48">{device.os}</Td>
      <Td className="max-w-32 truncate text-muted capitalize 2xl:max-w-56">{device.agents.join(', ') || 'None'}</Td>
      <Td className="max-w-24 truncate text-muted tabular-nums">{device.clientVersion}</Td>
      <Td className="text-right text-muted tabular-nums">
        {formatCount(device.queued)}
        {device.dropped > 0 && <span className="text-danger"> · {formatCount(device.dropped)} lost</span>}
      </Td>
      <Td className="text-right text-muted">
        <Time value={device.lastSeenAt} />
      </Td>
    </Tr>
  );
}
