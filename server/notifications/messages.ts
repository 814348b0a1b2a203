import { createHmac, randomBytes } from 'node:crypto';
import type { Notification } from '@/core/notifications';

export interface Message {
  body: string;
  headers: Record<string, string>;
}

const SECRET_PREFIX = 'whsec_';
const SLACK_HEADER_LIMIT = 150;
const SLACK_TEXT_LIMIT = 3000;

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function plainText(text: string, limit: number): object {
  const shown = text.length > limit ? `${text.slice(0, limit - 2).replace(/\p{Cs}$/u, '')}…` : text;
  return { type: 'plain_text', text: shown, emoji: false };
}

/** People's words go in plain-text blocks, where they cannot mention a channel or disguise a link. */
export function slackMessage({ title, text }: Notification, url: string): Message {
  const blocks = [
    { type: 'header', text: plainText(title, SLACK_HEADER_LIMIT) },
    ...(text ? [{ type: 'section', text: plainText(text, SLACK_TEXT_LIMIT) }] : []),
    { type: 'section', text: { type: 'mrkdwn', text: `<${escapeForSlack(url)}|Open in Handrail>` } },
  ];
  return {
    body: JSON.stringify({ text: escapeForSlack(title), mrkdwn: false, unfurl_links: false, blocks }),
    headers: {},
  };
}

export function newWebhookSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

/** Follows Standard Webhooks 1.0, so a receiver can verify it with any of that project's libraries. */
export function webhookMessage(
  delivery: { id: string; createdAt: Date; notification: Notification },
  url: string,
  secret: string,
): Message {
  const { kind, title, text } = delivery.notification;
  const body = JSON.stringify({ type: `handrail.${kind}`, timestamp: delivery.createdAt, data: { title, text, url } });
  const sentAt = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64'))
    .update(`${delivery.id}.${sentAt}.${body}`)
    .digest('base64');
  return {
    body,
    headers: { 'webhook-id': delivery.id, 'webhook-timestamp': sentAt, 'webhook-signature': `v1,${signature}` },
  };
}
