import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { formText } from '@/components/ui/form';
import { Choice, Input } from '@/components/ui/inputs';
import { NOTIFICATION_KINDS, NOTIFICATION_TOPICS } from '@/core/notifications';
import type { ChannelSummary } from '@/server/notifications/channels';

export function ChannelFields({ channel, children }: { channel?: ChannelSummary; children?: ReactNode }): ReactNode {
  return (
    <>
      <Field label="Name">
        <Input name="name" required maxLength={80} defaultValue={channel?.name} placeholder="Security on-call" />
      </Field>
      {children}
      <fieldset className="grid gap-2">
        <legend className="mb-1 font-medium">Receives</legend>
        {NOTIFICATION_KINDS.map((kind) => (
          <Choice
            key={kind}
            name="kinds"
            value={kind}
            defaultChecked={channel?.kinds.includes(kind) ?? true}
            label={NOTIFICATION_TOPICS[kind].title}
            hint={NOTIFICATION_TOPICS[kind].description}
          />
        ))}
      </fieldset>
    </>
  );
}

export function readChannelFields(data: FormData): { name: string; kinds: FormDataEntryValue[] } {
  return { name: formText(data, 'name'), kinds: data.getAll('kinds') };
}
