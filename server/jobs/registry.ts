import { deliverNotifications, pruneDeliveries } from '../notifications/deliver';
import type { Job } from './job';

export const JOBS: Job[] = [
  // One job a line.
  deliverNotifications,
  pruneDeliveries,
];
