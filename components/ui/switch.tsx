'use client';

import { Switch as Primitive } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

export function Switch({ label, ...rest }: ComponentProps<typeof Primitive.Root> & { label: string }): ReactNode {
  return (
    <Primitive.Root
      aria-label={label}
      className="h-5 w-9 shrink-0 rounded-full bg-muted/60 p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent"
      {...rest}
    >
      <Primitive.Thumb className="block size-4 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-4" />
    </Primitive.Root>
  );
}
