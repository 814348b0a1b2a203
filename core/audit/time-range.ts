import { HandrailError } from '@/core/errors';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const UNITS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
/** Later times would need more than four digits for the year once they are rounded up. */
const LATEST = Date.UTC(9000, 0);
const ISO = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

/** Milliseconds since 1970. `from` is included and `to` is not; a missing end is open. */
export interface TimeRange {
  from?: number;
  to?: number;
}

/** Reads an age such as `24h`, a date (UTC), or an ISO time with its zone. */
export function parseTime(text: string, now: number): number {
  const [, count, unit = ''] = /^(\d{1,5})([mhdw])$/.exec(text) ?? [];
  if (count) return Math.max(0, now - Number(count) * (UNITS[unit] ?? 0));
  const time = ISO.test(text) ? Date.parse(text) : Number.NaN;
  // Date.parse would roll 30 February over into March.
  if (Number.isNaN(time) || new Date(text.slice(0, 10)).getUTCDate() !== Number(text.slice(8, 10))) {
    throw new HandrailError('bad-request', `"${text}" is not a time. Use 24h, 7d, 2027-01-31 or 2027-01-31T09:00:00Z.`);
  }
  return Math.min(Math.max(0, time), LATEST);
}

export function parseRange({ from, to }: { from?: string; to?: string }, now: number): TimeRange {
  const range = { from: from ? parseTime(from, now) : undefined, to: to ? parseTime(to, now) : undefined };
  if (range.from !== undefined && range.to !== undefined && range.from >= range.to) {
    throw new HandrailError('bad-request', 'The time range ends before it starts.');
  }
  return range;
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** The start of the UTC month that holds `time`, or of one that many months later. */
export function monthStart(time: number, later = 0): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later);
}

/** Such as `2027-01`, for an ISO time in UTC. */
export function monthOf(time: string): string {
  return time.slice(0, 7);
}

/** "1 minute", "6 hours". */
export function describeMinutes(minutes: number): string {
  const [count, unit] = minutes % 60 === 0 ? [minutes / 60, 'hour'] : [minutes, 'minute'];
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}
