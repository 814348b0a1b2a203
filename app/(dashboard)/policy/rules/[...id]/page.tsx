import type { Metadata } from 'next';
import { notFound, redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { ruleHref } from '@/components/policy/parts/links';
import { RuleEditor } from '@/components/policy/rules/rule-editor';
import { ruleFromEvent } from '@/core/policy/authoring/suggest';
import { NEW_RULE } from '@/core/policy/check/policy';
import { can } from '@/server/auth/actor';
import { pageActor } from '@/server/auth/page';
import { findEvent } from '@/server/events/get-event';

export const metadata: Metadata = { title: 'Rule' };

interface RulePageProps {
  params: Promise<{ id: string[] }>;
  searchParams: Promise<{ event?: string }>;
}

/** Any rule's id leads somewhere from here, so that other pages need not know whose rule it is. */
export default async function RulePage({ params, searchParams }: RulePageProps): Promise<ReactNode> {
  const id = (await params).id.join('/').replace(/%2F/gi, '/');
  const actor = await pageActor(id === NEW_RULE ? 'policy:write' : undefined);
  if (!can(actor, 'policy:read')) redirect('/policy/effective');
  if (!ruleHref(id).startsWith('/policy/rules/')) redirect(ruleHref(id));
  if (id !== NEW_RULE) return <RuleEditor id={id} />;

  const eventId = (await searchParams).event;
  const event = eventId ? ((await findEvent(actor, eventId)) ?? notFound()) : undefined;
  return <RuleEditor key={event?.id} seed={event && ruleFromEvent(event)} />;
}
