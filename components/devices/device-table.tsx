import { clsx } from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { MarkedText } from '@/components/ui/marked-text';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { DeviceView } from '@/server/devices/view';
import { agentNames, DeviceOwner, DeviceStatus } from './device-status';

export function DeviceTable({ devices }: { devices: DeviceView[] }): ReactNode {
  return (
    <Table label="Devices" className="whitespace-nowrap">
      <thead>
        <tr>
          <Th>Device</Th>
          <Th>Status</Th>
          <Th className="max-sm:hidden">Owner</Th>
          <Th className="max-sm:hidden">Policy</Th>
          <Th className="max-xl:hidden">Agents</Th>
          <Th className="text-right max-md:hidden">Last seen</Th>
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
        <span className="flex max-w-40 items-center sm:max-w-52 gap-1.5">
          <Link
            href={`/devices/${device.id}`}
            prefetch={false}
            className="truncate font-medium after:absolute after:inset-0"
          >
            <MarkedText text={device.hostname || 'Unnamed'} />
          </Link>
          {device.ephemeral && <Badge>Short-lived</Badge>}
        </span>
        <Detail className="max-w-40 sm:max-w-52">{device.os}</Detail>
      </Td>
      <Td>
        <DeviceStatus device={device} />
        <Backlog device={device} />
      </Td>
      <Td className="max-w-64 max-sm:hidden">
        <DeviceOwner device={device} />
      </Td>
      <Td className="tabular-nums max-sm:hidden">
        {device.policyVersion === null ? <span className="text-muted">None</span> : `v${device.policyVersion}`}
        <Detail>{device.mode === 'managed' ? 'Managed' : 'User'} mode</Detail>
      </Td>
      <Td className="max-w-44 truncate max-xl:hidden 2xl:max-w-80">
        {agentNames(device.agents) || <span className="text-muted">None</span>}
        <Detail>Client {device.clientVersion}</Detail>
      </Td>
      <Td className="text-right text-muted max-md:hidden">
        <Time value={device.lastSeenAt} />
      </Td>
    </Tr>
  );
}

function Detail({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <span className={clsx('block truncate text-muted text-xs', className)}>{children}</span>;
}

function Backlog({ device: { queued, dropped } }: { device: DeviceView }): ReactNode {
  if (queued + dropped === 0) return null;
  return (
    <Detail className="tabular-nums">
      {formatCount(queued)} queued
      {dropped > 0 && <span className="text-danger"> · {formatCount(dropped)} lost</span>}
    </Detail>
  );
}
