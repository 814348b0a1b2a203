import { SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { InviteDialog } from '@/components/people/invite-dialog';
import { PeopleTable } from '@/components/people/people-table';
import { RoleOptions } from '@/components/people/role-fields';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterForm } from '@/components/ui/filter-form';
import { plural } from '@/components/ui/format';
import { Input, Select } from '@/components/ui/inputs';
import { Pager } from '@/components/ui/pager';
import { can } from '@/server/auth/actor';
import { pageActor } from '@/server/auth/page';
import { pageQuery, type QueryProps } from '@/server/http/page-query';
import { listPeople, peopleQuerySchema } from '@/server/people/read';
import { listTeams } from '@/server/teams/read';

export const metadata: Metadata = { title: 'People' };

export default async function PeoplePage(props: QueryProps): Promise<ReactNode> {
  const actor = await pageActor('people:read');
  const query = await pageQuery(peopleQuerySchema, props);
  const [{ people, total, nextCursor }, teams] = await Promise.all([listPeople(actor, query), listTeams(actor)]);
  const editable = can(actor, 'people:manage');
  return (
    <Card title="People" description={plural(total, 'person', 'people')} actions={editable && <InviteDialog teams={teams} />} flush>
      <FilterForm label="People">
        <Input type="search" name="q" aria-label="Search people" placeholder="Search names and addresses" defaultValue={query.q} className="flex-1 basis-56" />
        <Select name="role" aria-label="Filter by role" defaultValue={query.role}>
          <option value="">Any role</option>
          <RoleOptions />
        </Select>
        {teams.length > 0 && (
          <Select name="team" aria-label="Filter by team" defaultValue={query.team} className="max-w-44">
            <option value="">Any team</option>
            {teams.map(({ slug, name }) => (
              <option key={slug} value={slug}>
                {name}
              </option>
            ))}
          </Select>
        )}
        <Select name="status" aria-label="Filter by status" defaultValue={query.status}>
          <option value="">Any status</option>
          <option value="active">Active</option>
          <option value="invited">Invited</option>
          <option value="offboarded">Offboarded</option>
        </Select>
      </FilterForm>
      {people.length > 0 ? (
        <PeopleTable people={people} teams={teams} selfId={actor.userId} editable={editable} />
      ) : (
        <EmptyState icon={SearchX} title="Nobody matches">
          Try fewer filters.
        </EmptyState>
      )}
      <Pager path="/settings/people" query={query} nextCursor={nextCursor} />
    </Card>
  );
}
