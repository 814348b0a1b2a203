import { createHmac } from 'node:crypto';
import { deriveKey } from '@/server/config/seal';

export function batchMac({ month, digest }: { month: string; digest: string }): string {
  return createHmac('sha256', deriveKey('event-batch')).update(`${month} ${digest}`).digest('base64url');
}
