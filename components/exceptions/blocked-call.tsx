import type { ReactNode } from 'react';
import { EventText } from '@/components/audit/event-text';
import { MarkedText } from '@/components/ui/marked-text';
import { Time } from '@/components/ui/time';
import type { StoredEvent } from '@/core/audit/stored-event';

export function BlockedCall({ event }: { event: StoredEvent }): ReactNode {
  const where = [event.tool, event.hostname, event.repo, event.branch].filter(Boolean).join(' · ');
  return (
    <figure className="min-w-0">
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-subtle px-3 py-2 text-xs leading-5">
        <EventText event={event} />
      </pre>
      <figcaption className="wrap-anywhere mt-1 text-muted text-xs">
        <MarkedText text={where} /> · <Time value={event.time} />
      </figcaption>
    </figure>
  );
}
