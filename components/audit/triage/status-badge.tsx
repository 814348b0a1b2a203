import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { TRIAGE_LABELS, type TriageStatus } from '@/core/audit/triage';

const TONES: Record<TriageStatus, Tone> = {
  open: 'neutral',
  real: 'danger',
  'false-alarm': 'warning',
  resolved: 'success',
};

export function StatusBadge({ status }: { status: TriageStatus }): ReactNode {
  return <Badge tone={TONES[status]}>{TRIAGE_LABELS[status]}</Badge>;
}
