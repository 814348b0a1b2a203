import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { MarkedText } from '@/components/ui/marked-text';
import { Properties } from '@/components/ui/properties';
import { Time } from '@/components/ui/time';
import type { LogEntry } from '@/server/admin-log/search';

const MAX_CHARACTERS = 2000;

function fieldsOf(value: unknown): Record<string, unknown> {
  if (value === null) return {};
  return typeof value === 'object' && !Array.isArray(value) ? { ...value } : { value };
}

function show(value: unknown): string | undefined {
  const text: string | undefined =
    typeof value === 'string' ? value : JSON.stringify(value, null, 1)?.replace(/\n\s*/g, ' ');
  return text && text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}… (the export has all of it)` : text;
}

function Change({ before, after }: { before: unknown; after: unknown }): ReactNode {
  if (JSON.stringify(before) === JSON.stringify(after))
    return <code className="text-muted text-xs">{show(after)}</code>;
  return (
    <code className="flex flex-wrap gap-1 text-xs leading-5">
      {before !== undefined && <del className="rounded bg-danger-soft px-1 text-danger">{show(before)}</del>}
      {after !== undefined && (
        <ins className="rounded bg-success-soft px-1 text-success no-underline">{show(after)}</ins>
      )}
    </code>
  );
}

/** It may be a device's own choice of name. */
const target = (entry: LogEntry): ReactNode => <MarkedText text={entry.target} />;

function Details({ entry }: { entry: LogEntry }): ReactNode {
  const [before, after] = [fieldsOf(entry.before), fieldsOf(entry.after)];
  const changes = Object.keys({ ...before, ...after }).map((name) => [
    name,
    <Change key={name} before={before[name]} after={after[name]} />,
  ]);
  const facts = { When: <Time exact value={entry.at} />, Who: entry.actor, From: entry.address, Target: target(entry) };
  return <Properties items={{ ...facts, ...Object.fromEntries(changes) }} />;
}

export function LogList({ entries }: { entries: LogEntry[] }): ReactNode {
  return (
    <ol className="divide-y">
      {entries.map((entry) => (
        <li key={entry.id}>
          <details className="group">
            <summary className="grid cursor-pointer grid-cols-[1rem_minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-subtle/60 md:grid-cols-[1rem_13rem_minmax(0,1fr)_minmax(0,1fr)_5rem]">
              <ChevronRight aria-hidden className="size-4 text-muted transition-transform group-open:rotate-90" />
              <span>
                <Badge tone={entry.actorKind === 'anonymous' ? 'warning' : 'neutral'} className="font-mono">
                  {entry.action}
                </Badge>
              </span>
              <span className="truncate max-md:order-1 max-md:col-span-2 max-md:col-start-2">{target(entry)}</span>
              <span className="truncate text-muted max-md:hidden">{entry.actor}</span>
              <span className="text-right text-muted">
                <Time value={entry.at} />
              </span>
            </summary>
            <div className="px-4 pt-1 pb-3 md:pl-11">
              <Details entry={entry} />
            </div>
          </details>
        </li>
      ))}
    </ol>
  );
}
