import { endpoints as adminLog } from '../admin-log/endpoints';
import { endpoints as audit } from '../audit/endpoints';
import { endpoints as account } from '../auth/endpoints';
import { endpoints as devices } from '../devices/endpoints';
import { endpoints as enrollment } from '../enrollment/endpoints';
import { endpoints as events } from '../events/endpoints';
import { endpoints as exceptions } from '../exceptions/endpoints';
import { endpoints as keys } from '../keys/endpoints';
import { endpoints as notifications } from '../notifications/endpoints';
import { endpoints as people } from '../people/endpoints';
import { endpoints as policy } from '../policy/endpoints';
import { endpoints as teams } from '../teams/endpoints';
import { endpoints as tokens } from '../tokens/endpoints';
import type { Endpoint } from './endpoint';
import { openApiEndpoint } from './openapi';

/** Every route under `/api/v1`. */
export const ENDPOINTS: Endpoint[] = [
  // One feature a line.
  ...adminLog,
  ...tokens,
  openApiEndpoint(() => ENDPOINTS),
  ...account,
  ...people,
  ...teams,
  ...notifications,
  ...policy,
  ...devices,
  ...enrollment,
  ...keys,
  ...exceptions,
  ...events,
  ...audit,
];
