import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { ActionsTh, Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { TokenView } from '@/server/enrollment/tokens';

const STATUSES: Record<TokenView['status'], string> = {
  active: 'Active',
  expired: 'Expired',
  'used-up': 'Used up',
  revoked: 'Revoked',
  'team-deleted': 'Team deleted',
};

export function TokenTable({ tokens, editable }: { tokens: TokenView[]; editable: boolean }): ReactNode {
  return (
    <Table label="Enrolment tokens" className="whitespace-nowrap">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th>Status</Th>
          <Th>Team</Th>
          <Th>Devices</Th>
          <Th>Expires</Th>
          <Th>Created by</Th>
          <ActionsTh />
        </tr>
      </thead>
      <tbody>
        {tokens.map((token) => (
          <Tr key={token.id} className="h-11">
            <Td className="max-w-72 truncate font-medium">
              {token.name} {token.ephemeral && <Badge>Short-lived</Badge>}
            </Td>
            <Td>
              <Badge tone={token.status === 'active' ? 'success' : 'neutral'}>{STATUSES[token.status]}</Badge>
            </Td>
            <Td className="text-muted">{token.team ?? 'None'}</Td>
            <Td className="tabular-nums">
              {formatCount(token.uses)}
              {token.maxUses && <span className="text-muted"> of {formatCount(token.maxUses)}</span>}
            </Td>
            <Td className="text-muted">
              <Time value={token.expiresAt} />
            </Td>
            <Td className="text-muted">{token.createdBy}</Td>
            <Td className="text-right">
              {editable && token.status === 'active' && (
                <ActionButton
                  size="sm"
                  aria-label={`Revoke ${token.name}`}
                  request={['DELETE', `/enrollment-tokens/${token.id}`]}
                  done="Token revoked"
                  confirm={{
                    title: `Revoke ${token.name}?`,
                    description: 'It enrols no more devices. Those it has enrolled stay enrolled.',
                  }}
                >
                  Revoke
                </ActionButton>
              )}
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
