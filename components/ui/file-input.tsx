'use client';

import type { ReactNode } from 'react';

/** Reads the chosen file in the browser. */
export function FileInput({
  accept,
  onText,
  id,
}: {
  accept: string;
  onText(text: string): void;
  id?: string;
}): ReactNode {
  return (
    <input
      id={id}
      type="file"
      accept={accept}
      className="min-w-0 text-muted file:mr-3 file:h-7 file:rounded-md file:border file:border-line-strong file:bg-raised file:px-2 file:text-fg file:text-xs"
      onChange={(event) => event.target.files?.[0]?.text().then(onText)}
    />
  );
}
