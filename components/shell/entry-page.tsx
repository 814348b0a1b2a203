import type { ReactNode } from 'react';
import { Logo } from './logo';

interface EntryPageProps {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}

/** The frame of pages outside the dashboard, such as sign-in. */
export function EntryPage({ title, description, children }: EntryPageProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col items-center gap-6 px-4 pt-[14dvh] pb-10">
      <Logo />
      <div className="grid w-full grid-cols-1 gap-5 rounded-xl border bg-surface p-6 shadow-xs">
        <div>
          <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="mt-0.5 text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
