import { alertJob } from '../audit/alerts';
import { forwardJob } from '../audit/forward/deliver';
import { checkpointJob } from '../audit/ledger/checkpoints';
import { retentionJob } from '../audit/retention';
import { signInCleanUp } from '../auth/clean-up';
import { fleetAlertJob } from '../devices/alerts';
import { fleetTidyJob } from '../devices/tidy';
import { tallyJob } from '../events/tally';
import { deliverNotifications, pruneDeliveries } from '../notifications/deliver';
import { embeddedUpkeep } from './embedded-upkeep';
import type { Job } from './job';

export const JOBS: Job[] = [
  // One job a line.
  embeddedUpkeep,
  signInCleanUp,
  deliverNotifications,
  pruneDeliveries,
  tallyJob,
  checkpointJob,
  retentionJob,
  alertJob,
  forwardJob,
  fleetAlertJob,
  fleetTidyJob,
];
