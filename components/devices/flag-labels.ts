import type { Tone } from '@/components/ui/badge';
import type { FleetAlert } from '@/core/fleet/flags';

export const FLAG_LABELS: Record<FleetAlert, { label: string; tone: Tone; alert: string }> = {
  behind: { label: 'Behind', tone: 'info', alert: 'Online, and has not applied its policy after 15 minutes' },
  silent: { label: 'Silent', tone: 'warning', alert: 'Not heard from for the days set above' },
  unhealthy: {
    label: 'Unhealthy',
    tone: 'danger',
    alert: 'Hooks switched off, no policy, or a client that is too old',
  },
  cloned: { label: 'Cloned', tone: 'danger', alert: 'Its credential is used on another machine' },
  'no-device': { label: 'No device', tone: 'warning', alert: 'A person who has enrolled nothing in as many days' },
};
