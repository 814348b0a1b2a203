import type { Verdict } from '@/core/policy/decision';
import type { Facet } from './fields';
import type { StoredEvent } from './stored-event';

export interface EventPage {
  events: StoredEvent[];
  nextCursor: string | null;
  /** The time budget ran out before the page was full. `nextCursor` goes on from `searchedBackTo`. */
  partial: boolean;
  searchedBackTo: string | null;
}

export type VerdictCounts = Record<Verdict, number>;

export interface ValueCount {
  value: string;
  count: number;
}

export interface Counted {
  total: number;
  /** Set when counting stopped early: older events in the range are not included. */
  countedFrom: string | null;
}

export interface Histogram extends Counted {
  bucketMs: number;
  /** Oldest first, with no holes. `start` is in milliseconds since 1970. */
  buckets: (VerdictCounts & { start: number })[];
}

export interface Facets extends Counted {
  /** The most frequent values of each field. */
  facets: Record<Facet, ValueCount[]>;
}

export const EXPORT_FORMATS = ['csv', 'jsonl', 'ocsf'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
