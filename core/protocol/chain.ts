import { canonicalJson, sha256Hex } from './digest';
import type { AuditEvent, EventDetail } from './event';

/** The hash before a device's first event. */
export const CHAIN_START = '0'.repeat(64);

export function hashDetail(detail: EventDetail): string {
  return sha256Hex(canonicalJson(detail));
}

export interface ChainLink {
  previous: string;
  device: string;
  seq: number;
  header: Omit<AuditEvent, 'detail'>;
  /** Stands in for the detail, so that erasing an event's text leaves the chain whole. */
  detailHash: string;
}

export function hashLink(link: ChainLink): string {
  return sha256Hex(canonicalJson(link));
}

export function hashEvent(input: { previous: string; device: string; seq: number; event: AuditEvent }): string {
  const { detail, ...header } = input.event;
  const { previous, device, seq } = input;
  return hashLink({ previous, device, seq, header, detailHash: hashDetail(detail) });
}
