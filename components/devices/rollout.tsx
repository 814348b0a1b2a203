import type { ReactNode } from 'react';
import { formatCount, plural } from '@/components/ui/format';
import { Progress } from '@/components/ui/progress';
import type { FleetCoverage } from '@/server/devices/coverage';

const NAMED_VERSIONS = 3;

/** How far the current policy has spread. */
export function Rollout({ coverage }: { coverage: FleetCoverage }): ReactNode {
  const { total, policyVersion, versions, managed } = coverage;
  const applied = versions.find(({ version }) => version === policyVersion)?.devices ?? 0;
  const named = versions.filter(({ version }) => version && version !== policyVersion).slice(0, NAMED_VERSIONS);
  const others = total - applied - named.reduce((sum, each) => sum + each.devices, 0);
  const notes = [
    ...named.map(({ version, devices }) => `${formatCount(devices)} on v${version}`),
    ...(others > 0 ? [`${formatCount(others)} on ${named.length > 0 ? 'another or ' : ''}no version`] : []),
    `${formatCount(managed)} in managed mode`,
  ];
  return (
    <div className="grid gap-2 rounded-lg border bg-surface px-4 py-3">
      <p className="flex flex-wrap justify-between gap-x-6 tabular-nums">
        <span className="font-medium">
          Policy v{policyVersion} is enforced on {formatCount(applied)} of {plural(total, 'device')}
        </span>
        <span className="text-muted">{notes.join(' · ')}</span>
      </p>
      <Progress label="Devices on the current policy" value={applied} max={total} />
    </div>
  );
}
