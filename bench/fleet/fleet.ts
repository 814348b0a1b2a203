import { setTimeout as sleep } from 'node:timers/promises';
import type { Upload } from '@/core/protocol/device-api';
import { SimulatedDevice } from '../../tests/support/simulated-device';

const ENROLLING_AT_ONCE = 16;
const MAX_TRIES = 30;

/** Devices that behave as the client does: listen, verify, confirm by checking in, and retry after a failure. */
export class Fleet {
  readonly devices: SimulatedDevice[] = [];
  /** When each device had verified each policy version. */
  readonly reached = new Map<number, Map<string, number>>();
  readonly streams = new Map<string, { close(): void }>();
  retriedUploads = 0;
  private stopped = false;

  constructor(private readonly replicas: string[]) {}

  async enroll(token: string, count: number) {
    let started = 0;
    const worker = async () => {
      while (started < count) {
        const name = `dev-${String(++started).padStart(4, '0')}`;
        const url = this.replicas[started % this.replicas.length]!;
        const machine = { hostname: `${name}-laptop`, claimedOwner: `${name}@example.com` };
        const device = await SimulatedDevice.enroll(url, token, machine);
        await device.checkIn();
        this.devices.push(device);
        void this.follow(device);
      }
    };
    await Promise.all(Array.from({ length: ENROLLING_AT_ONCE }, worker));
  }

  /** Sends the same entries until they are acknowledged, whether or not an earlier try was stored. */
  upload(device: SimulatedDevice, entries: Upload['entries']) {
    return this.retry(
      device,
      () => device.upload(entries),
      () => this.retriedUploads++,
    );
  }

  stop() {
    this.stopped = true;
    for (const stream of this.streams.values()) stream.close();
  }

  private async retry(device: SimulatedDevice, send: () => Promise<{ status: number }>, onFailure = () => 0) {
    for (let tries = 0; tries < MAX_TRIES && !this.stopped; tries++) {
      const url = device.url;
      if ((await send().catch(() => undefined))?.status === 200) return;
      onFailure();
      await this.failOver(device, url);
    }
    if (!this.stopped) throw new Error(`${device.machine.hostname} gave up after ${MAX_TRIES} tries.`);
  }

  /** Stands in for a load balancer, which sends the next try to another replica. */
  private failOver(device: SimulatedDevice, failed: string) {
    device.url = this.replicas.find((url) => url !== failed)!;
    return sleep(Math.random() * 2000);
  }

  private async follow(device: SimulatedDevice) {
    while (!this.stopped) {
      const url = device.url;
      const stream = await device.listen(() => this.applied(device)).catch(() => undefined);
      if (stream) this.streams.set(device.id, stream);
      await stream?.ended;
      this.streams.delete(device.id);
      await this.failOver(device, url);
    }
  }

  private applied(device: SimulatedDevice) {
    const { policyVersion } = device.bundle;
    const times = this.reached.get(policyVersion) ?? new Map();
    if (!times.has(device.id)) this.reached.set(policyVersion, times.set(device.id, performance.now()));
    // Thousands of copies of a large policy would exhaust this one process.
    device.bundle.policy = undefined;
    void this.retry(device, () => device.checkIn());
  }
}
