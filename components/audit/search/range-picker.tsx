'use client';

import { Calendar, Check, ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { formText } from '@/components/ui/form';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/inputs';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { isoTime, MINUTE_MS, parseRange } from '@/core/audit/time-range';
import { ALL_TIME, type Search } from './use-search';

const PRESETS = new Map([
  ['1h', 'Last hour'],
  ['24h', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['90d', 'Last 90 days'],
  [ALL_TIME, 'All time'],
]);

const SHORT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});

/** Undefined for an age such as `12h`. */
function dateOf(text: string | undefined): Date | undefined {
  return text?.includes('-') && Date.parse(text) ? new Date(text) : undefined;
}

function describe(from: string | undefined, to: string | undefined): string {
  const [start, end] = [from, to].map((text) => (dateOf(text) ? SHORT.format(dateOf(text)) : text && `${text} ago`));
  if (end) return start ? `${start} – ${end}` : `Until ${end}`;
  return PRESETS.get(from ?? ALL_TIME) ?? `Since ${start}`;
}

/** As a `datetime-local` input takes it: in the reader's zone, with none named. */
function localValue(text: string | undefined): string | undefined {
  const date = dateOf(text);
  return date && isoTime(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).slice(0, 16);
}

export function RangePicker({ search }: { search: Search }): ReactNode {
  const [custom, setCustom] = useState(false);
  const { from, to } = search.params;

  async function apply(data: FormData): Promise<void> {
    const [start, end] = ['from', 'to'].map(
      (name) => formText(data, name) && new Date(formText(data, name)).toISOString(),
    );
    parseRange({ from: start, to: end }, Date.now());
    search.change({ from: start, to: end, live: end ? undefined : search.state.live });
  }

  return (
    <>
      <Menu
        trigger={
          <Button>
            <Calendar aria-hidden className="text-muted" />
            <span className="sr-only">Time range:</span>
            <span suppressHydrationWarning>{describe(from, to)}</span>
            <ChevronDown aria-hidden className="text-muted" />
          </Button>
        }
      >
        {[...PRESETS].map(([value, label]) => (
          <MenuItem key={value} onSelect={() => search.change({ from: value, to: undefined })}>
            {label}
            {!to && value === (from ?? ALL_TIME) && <Check aria-hidden className="ml-auto" />}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem onSelect={() => setCustom(true)}>Custom range…</MenuItem>
      </Menu>
      <FormDialog
        title="Custom range"
        description="In your time zone."
        open={custom}
        onOpenChange={setCustom}
        submitLabel="Apply"
        onSubmit={apply}
      >
        <Field label="From">
          <Input type="datetime-local" name="from" required defaultValue={localValue(from)} />
        </Field>
        <Field label="To" hint="Leave it empty for up to now.">
          <Input type="datetime-local" name="to" defaultValue={localValue(to)} />
        </Field>
      </FormDialog>
    </>
  );
}
