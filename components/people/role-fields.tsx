import type { ReactNode } from 'react';
import { Choice } from '@/components/ui/inputs';
import { ROLE_DESCRIPTIONS, ROLES, type Role } from '@/core/access';
import type { Team } from '@/server/teams/read';

interface RoleFieldsProps {
  teams: Team[];
  chosen: { role: Role; teams: string[] };
}

export function roleLabel(role: Role): string {
  return role.charAt(0).toUpperCase() + role.slice(1);
}

/** The fields `role` and `teams`. */
export function RoleFields({ teams, chosen }: RoleFieldsProps): ReactNode {
  return (
    <div className="@container grid gap-4">
      <fieldset className="grid gap-2 @xl:grid-cols-2">
        <legend className="mb-1.5 font-medium">Role</legend>
        {ROLES.toReversed().map((role) => (
          <Choice
            key={role}
            type="radio"
            name="role"
            value={role}
            defaultChecked={role === chosen.role}
            label={roleLabel(role)}
            hint={ROLE_DESCRIPTIONS[role]}
          />
        ))}
      </fieldset>
      {teams.length > 0 && (
        <fieldset>
          <legend className="mb-1.5 font-medium">Teams</legend>
          <div className="grid max-h-40 grid-cols-2 gap-2 @xl:grid-cols-4 overflow-y-auto p-0.5">
            {teams.map(({ slug, name }) => (
              <Choice key={slug} name="teams" value={slug} defaultChecked={chosen.teams.includes(slug)} label={name} />
            ))}
          </div>
        </fieldset>
      )}
    </div>
  );
}
