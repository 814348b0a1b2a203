import { clsx } from 'clsx';
import { Check, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';

interface StepProps {
  number: number;
  title: string;
  done: boolean;
  children: ReactNode;
}

export function Step({ number, title, done, children }: StepProps): ReactNode {
  return (
    <li className="flex gap-3 p-4">
      <span
        className={clsx(
          'grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs',
          done ? 'bg-success-soft text-success' : 'border border-line-strong text-muted',
        )}
      >
        {done ? <Check role="img" aria-label="Done" className="size-3.5" /> : number}
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-2">
        <h3 className="font-medium text-base leading-6">{title}</h3>
        {children}
      </div>
    </li>
  );
}

export function Waiting({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="flex items-center gap-2 text-muted">
      <LoaderCircle aria-hidden className="size-3.5 motion-safe:animate-spin" />
      {children}
    </p>
  );
}
