import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { describePermission, PERMISSIONS, permissionsOf, ROLES } from '@/core/access';

export function RoleTable(): ReactNode {
  return (
    <Card title="Roles" description="Each person has one. An API token gets only the permissions chosen for it." flush>
      <Table label="Permissions by role">
        <thead>
          <tr>
            <Th>Permission</Th>
            {ROLES.map((role) => (
              <Th key={role} className="w-24 text-center capitalize">
                {role}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {PERMISSIONS.map((permission) => (
            <Tr key={permission}>
              <Td className="min-w-48">
                {describePermission(permission)}{' '}
                <code className="ml-1 text-muted text-xs max-sm:hidden">{permission}</code>
              </Td>
              {ROLES.map((role) => (
                <Td key={role}>
                  {permissionsOf(role).includes(permission) ? (
                    <Check role="img" aria-label="Yes" className="mx-auto size-4 text-success" />
                  ) : (
                    <span className="sr-only">No</span>
                  )}
                </Td>
              ))}
            </Tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
