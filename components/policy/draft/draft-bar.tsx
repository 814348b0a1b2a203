'use client';

import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { plural } from '@/components/ui/format';
import { errorsOf } from '@/core/policy/check/problem';
import { PublishDialog } from './publish-dialog';
import { useStudio } from './studio';

const SAVE_LABELS = { saved: 'Draft saved', saving: 'Saving…', conflict: 'Not saved', failed: 'Not saved' };

/** The draft's state and what can be done with it, beside the page's title. */
export function DraftBar(): ReactNode {
  const { canWrite, work, review, saveState, setWork } = useStudio();
  if (!canWrite) return <Badge>Read only</Badge>;
  const errors = errorsOf(review?.problems ?? []).length + (work?.draft.unreadable ? 1 : 0);
  return (
    <>
      <span role="status" className="text-muted text-xs">
        {work ? SAVE_LABELS[saveState.kind] : review && 'No unpublished changes'}
      </span>
      {work && review && review.changes.length > 0 && (
        <Badge tone="accent">{plural(review.changes.length, 'change')}</Badge>
      )}
      {work && errors > 0 && <Badge tone="danger">{plural(errors, 'problem')}</Badge>}
      {work && (
        <FormDialog
          trigger={<Button variant="ghost">Discard</Button>}
          title="Discard the draft?"
          description="Your unpublished changes are lost. The published policy stays as it is."
          submitLabel="Discard draft"
          danger
          onSubmit={async () => setWork(undefined)}
        />
      )}
      <PublishDialog />
    </>
  );
}
