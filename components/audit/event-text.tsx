import type { ReactNode } from 'react';
import { MarkedText } from '@/components/ui/marked-text';
import type { StoredEvent } from '@/core/audit/stored-event';

/** A long way to the marked part is cut down to its start and its end, so that the mark stays in view. */
const HEAD = 20;
const LEAD = 3;
const LONG_WAY = 32;
const MAX_LINE = 240;

type Shown = Pick<StoredEvent, 'text' | 'span' | 'erasure'>;

/** An event's command or path in full, with the offending part marked. */
export function EventText({ event }: { event: Shown }): ReactNode {
  if (event.erasure) return <span className="font-sans text-muted italic">Text erased</span>;
  return <MarkedText text={event.text} span={event.span} />;
}

function shortened({ text, span, erasure }: Shown): Shown {
  // A mark over the whole line would say nothing.
  if (!span || span[1] - span[0] >= text.length) return { text: text.slice(0, MAX_LINE), span: null, erasure };
  const lead =
    span[0] > LONG_WAY
      ? `${text.slice(0, HEAD)}… ${text.slice(span[0] - LEAD, span[0]).trimStart()}`
      : text.slice(0, span[0]);
  const rest = text.slice(span[0], span[0] + MAX_LINE);
  return { text: lead + rest, span: [lead.length, lead.length + span[1] - span[0]], erasure };
}

/** The same for a row of a list. A path alone does not say what was done with it, so its tool goes first. */
export function EventLine({ event }: { event: Shown & Partial<Pick<StoredEvent, 'tool' | 'effects'>> }): ReactNode {
  const { tool, effects, text } = event;
  const named = tool && tool !== 'Bash' && !text.startsWith(tool) && !effects?.some((effect) => effect.program);
  return (
    <span className="block truncate font-mono text-xs leading-5">
      {named && (
        <span className="mr-2 font-sans text-muted">
          <MarkedText text={tool} />
        </span>
      )}
      <EventText event={shortened(event)} />
    </span>
  );
}
