import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { ActionsTh, Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Session } from '@/server/auth/sessions';

const METHODS: Record<Session['method'], string> = {
  password: 'Password',
  oidc: 'Single sign-on',
  recovery: 'Recovery link',
};

/** In the order to try them: most browsers also name the ones they descend from. */
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Mac: 'macOS',
  Linux: 'Linux',
};

function describeBrowser(userAgent: string): string {
  const found = [BROWSERS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1] ?? [],
  );
  return found.join(' on ') || 'Unknown browser';
}

export function SessionList({ sessions, currentId }: { sessions: Session[]; currentId: string }): ReactNode {
  return (
    <Card title="Sessions" description="Where you are signed in. A session lasts seven days." flush>
      <Table label="Sessions">
        <thead>
          <tr>
            <Th>Browser</Th>
            <Th className="max-sm:hidden">Address</Th>
            <Th className="max-sm:hidden">Method</Th>
            <Th>Signed in</Th>
            <ActionsTh />
          </tr>
        </thead>
        <tbody>
          {sessions.map((session) => (
            <Tr key={session.id}>
              <Td title={session.userAgent}>{describeBrowser(session.userAgent)}</Td>
              <Td className="text-muted max-sm:hidden">{session.address}</Td>
              <Td className="text-muted max-sm:hidden">{METHODS[session.method]}</Td>
              <Td className="text-muted">
                <Time value={session.createdAt} />
              </Td>
              <Td className="text-right">
                {session.id === currentId ? (
                  <Badge tone="success">This session</Badge>
                ) : (
                  <ActionButton size="sm" request={['DELETE', `/me/sessions/${session.id}`]} done="Session ended">
                    End session
                  </ActionButton>
                )}
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
