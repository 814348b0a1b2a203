'use client';

import { ScrollText, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api';
import { Button, ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { EventPage } from '@/core/audit/answers';
import { queryString } from '@/core/audit/links';
import { messageOf } from '@/core/errors';
import { EventTable } from './event-table';
import { ALL_TIME, type Search } from './use-search';

/** Someone who asks to go on is willing to wait a little longer. */
const CONTINUE_BUDGET_MS = 5000;

function NothingFound({ search, ownOnly }: { search: Search; ownOnly: boolean }): ReactNode {
  const { q, from, to } = search.params;
  const widen = (from || to) && (
    <Button onClick={() => search.change({ from: ALL_TIME, to: undefined })}>Search all time</Button>
  );
  if (q) {
    const clear = <Button onClick={() => search.change({ q: undefined })}>Clear the search</Button>;
    return (
      <EmptyState
        icon={SearchX}
        title="No events match"
        action={
          <>
            {widen}
            {clear}
          </>
        }
      >
        Every term must hold. Take one away, or look further back.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={ScrollText}
      title={widen ? 'No events in this time' : 'No events yet'}
      action={
        <>
          {widen}
          <ButtonLink href="/devices">See devices</ButtonLink>
        </>
      }
    >
      {ownOnly
        ? 'You see the events of devices that you enrolled with handrail login.'
        : 'An event appears here within seconds when a rule matches on an enrolled device.'}
    </EmptyState>
  );
}

/** The first page, and whatever further pages were asked for since it arrived. */
export function Results({ first, search, ownOnly }: { first: EventPage; search: Search; ownOnly: boolean }): ReactNode {
  const [further, setFurther] = useState({ after: first, pages: [] as EventPage[] });
  const [pending, setPending] = useState(false);
  const pages = further.after === first ? further.pages : [];
  const events = [first, ...pages].flatMap((page) => page.events);
  const { nextCursor, searchedBackTo } = pages.at(-1) ?? first;

  async function loadMore(): Promise<void> {
    setPending(true);
    try {
      const query = queryString({ ...search.params, cursor: nextCursor, limit: 100, budgetMs: CONTINUE_BUDGET_MS });
      setFurther({ after: first, pages: [...pages, await api<EventPage>('GET', `/events${query}`)] });
    } catch (failure) {
      toast.error(messageOf(failure));
    }
    setPending(false);
  }

  if (events.length === 0 && !nextCursor) return <NothingFound search={search} ownOnly={ownOnly} />;
  const more = (label: string): ReactNode =>
    search.state.live ? (
      <Button size="sm" onClick={() => search.change({ live: undefined })}>
        Pause to see older events
      </Button>
    ) : (
      <Button size="sm" pending={pending} onClick={loadMore}>
        {label}
      </Button>
    );
  return (
    <>
      {events.length > 0 && <EventTable events={events} search={search} />}
      {searchedBackTo ? (
        <Notice tone="warning" title="This search is not finished" className="m-3" action={more('Search older events')}>
          It ran out of time at <Time value={searchedBackTo} exact />, with {plural(events.length, 'match', 'matches')}{' '}
          so far.
        </Notice>
      ) : (
        <div className="flex h-11 items-center justify-center border-t text-muted text-xs">
          {nextCursor ? more('Load more') : `End of results: ${plural(events.length, 'event')}`}
        </div>
      )}
    </>
  );
}
