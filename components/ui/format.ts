const COUNT = new Intl.NumberFormat('en');
const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

const UNITS = [
  ['year', 31_536_000_000],
  ['month', 2_592_000_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** "1 device", "2,000 devices". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** "5m ago", "in 2d". */
export function formatRelative(time: number, now: number): string {
  const gap = time - now;
  const unit = UNITS.find(([, ms]) => Math.abs(gap) >= ms);
  if (!unit) return gap > 5000 ? 'in under 1m' : 'just now';
  return RELATIVE.format(Math.round(gap / unit[1]), unit[0]);
}
