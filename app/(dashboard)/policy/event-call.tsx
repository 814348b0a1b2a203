import type { ReactNode } from 'react';
import { FromEvent } from '@/components/policy/playground/from-event';
import { ruleFromEvent } from '@/core/policy/authoring/suggest';
import type { PersonActor } from '@/server/auth/actor';
import { findEvent } from '@/server/events/get-event';

/** For `?example=EVENT_ID`. */
export async function EventCall({ actor, id }: { actor: PersonActor; id: string | undefined }): Promise<ReactNode> {
  const event = id ? await findEvent(actor, id) : undefined;
  const example = event && ruleFromEvent(event)?.example;
  return event && example ? <FromEvent id={event.id} example={example} /> : null;
}
