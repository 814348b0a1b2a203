'use client';

import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

export function Toasts(): ReactNode {
  return (
    <Toaster
      toastOptions={{
        unstyled: true,
        classNames: {
          toast: 'flex w-full items-center gap-2 rounded-lg border bg-raised px-3 py-2.5 font-sans text-sm shadow-lg',
          error: 'text-danger',
        },
      }}
    />
  );
}
