import type { ComponentProps, ReactNode } from 'react';
import { Select } from '@/components/ui/inputs';
import type { Team } from '@/server/teams/read';

export function TeamSelect({ teams, ...rest }: ComponentProps<'select'> & { teams: Team[] }): ReactNode {
  return (
    <Select name="team" {...rest}>
      <option value="">No team</option>
      {teams.map(({ slug, name }) => (
        <option key={slug} value={slug}>
          {name}
        </option>
      ))}
    </Select>
  );
}
