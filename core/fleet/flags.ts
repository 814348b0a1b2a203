/** The conditions that the fleet page filters on and that alerts announce. */
export const DEVICE_FLAGS = ['behind', 'silent', 'unhealthy', 'cloned'] as const;
export type DeviceFlag = (typeof DEVICE_FLAGS)[number];

export const FLEET_ALERTS = [...DEVICE_FLAGS, 'no-device'] as const;
export type FleetAlert = (typeof FLEET_ALERTS)[number];
