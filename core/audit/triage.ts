export const TRIAGE_STATUSES = ['open', 'real', 'false-alarm', 'resolved'] as const;
export type TriageStatus = (typeof TRIAGE_STATUSES)[number];

export const TRIAGE_LABELS: Record<TriageStatus, string> = {
  open: 'Open',
  real: 'Real catch',
  'false-alarm': 'False alarm',
  resolved: 'Resolved',
};
