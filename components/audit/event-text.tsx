import type { ReactNode } from 'react';
import { MarkedText } from '@/components/ui/marked-text';
import type { StoredEvent } from '@/core/audit/stored-event';

/** How much of a line comes before its marked part, so that the mark stays in view. */
const LEAD = 28;
const MAX_LINE = 240;

type Shown = Pick<StoredEvent, 'text' | 'span' | 'erasure'>;

/** An event's command or path in full, with the offending part marked. */
export function EventText({ event }: { event: Shown }): ReactNode {
  if (event.erasure) return <span className="font-sans text-muted italic">Text erased</span>;
  return <MarkedText text={event.text} span={event.span} />;
}

/** The same for a row of a list. A mark over the whole text would say nothing, so it is left off. */
export function EventLine({ event }: { event: Shown }): ReactNode {
  const { text, span } = event;
  const cut = span && span[0] > LEAD + 8 ? span[0] - LEAD : 0;
  const line = cut > 0 ? `…${text.slice(cut + 1, cut + MAX_LINE)}` : text.slice(0, MAX_LINE);
  const partial = span && span[1] - span[0] < text.length;
  return (
    <span className="block truncate font-mono text-xs leading-5">
      <EventText event={{ ...event, text: line, span: partial ? [span[0] - cut, span[1] - cut] : null }} />
    </span>
  );
}
