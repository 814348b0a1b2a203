import { NOTIFICATION_KINDS } from '@/core/notifications';
import { db } from '@/db/client';
import { channels } from '@/db/schema/notifications';

export const POLL = { timeout: 30_000, interval: 20 };

/** A channel that is never delivered to, so that its outbox shows what was announced. */
export function addChannel() {
  const kinds = [...NOTIFICATION_KINDS];
  return db().insert(channels).values({ name: 'Outbox', type: 'webhook', kinds, host: 'example.com', sealedUrl: '' });
}
