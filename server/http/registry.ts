import type { DeviceActor } from '../auth/actor';
import { endpoints as notifications } from '../notifications/endpoints';
import type { Endpoint } from './endpoint';

/** Every route under `/api/v1`. */
export const ENDPOINTS: Endpoint[] = [
  // One feature a line.
  ...notifications,
];

export const identifyDevice: (credential: string) => Promise<DeviceActor | undefined> = async () => undefined;
