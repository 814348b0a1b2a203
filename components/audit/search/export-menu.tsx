'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { EXPORT_FORMATS, type ExportFormat } from '@/core/audit/answers';
import { queryString, type SearchParams } from '@/core/audit/links';

const LABELS: Record<ExportFormat, [name: string, use: string]> = {
  csv: ['CSV', 'for a spreadsheet'],
  jsonl: ['JSON Lines', 'with every field'],
  ocsf: ['OCSF', 'for a SIEM'],
};

export function ExportMenu({ params, disabled }: { params: SearchParams; disabled: boolean }): ReactNode {
  return (
    <Menu
      trigger={
        <Button disabled={disabled}>
          <Download aria-hidden className="text-muted" />
          <span className="max-sm:sr-only">Export</span>
        </Button>
      }
    >
      {EXPORT_FORMATS.map((format) => (
        <MenuItem key={format} asChild>
          <a download href={`/api/v1/events/export${queryString({ ...params, format })}`}>
            {LABELS[format][0]}
            <span className="ml-auto pl-4 text-muted text-xs">{LABELS[format][1]}</span>
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
