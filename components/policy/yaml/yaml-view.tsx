'use client';

import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { useYamlEditor } from './use-yaml-editor';

const MAX_LISTED = 50;

export function YamlView(): ReactNode {
  const { host, problems, goTo } = useYamlEditor();
  return (
    <Card flush className="flex h-[max(24rem,calc(100dvh-12rem))] flex-col focus-within:border-line-strong">
      <div ref={host} className="min-h-0 flex-1" />
      <section aria-label="Problems" className="max-h-36 shrink-0 overflow-y-auto border-t py-1 text-xs">
        {problems?.slice(0, MAX_LISTED).map((problem) => (
          <button
            key={`${problem.from} ${problem.message}`}
            type="button"
            onClick={() => goTo(problem)}
            className="flex w-full gap-3 px-4 py-1 text-left -outline-offset-2 hover:bg-subtle"
          >
            <span className="shrink-0 text-muted tabular-nums">
              Line {problem.line}:{problem.column}
            </span>
            <span className={clsx('wrap-anywhere', problem.level === 'error' ? 'text-danger' : 'text-warning')}>
              {problem.message}
            </span>
          </button>
        ))}
        {!problems?.length && (
          <p className="px-4 py-1 text-muted">
            {problems ? 'No problems.' : 'Checking…'} This is the same draft as in the forms. Comments last until you
            publish or edit in a form.
          </p>
        )}
      </section>
    </Card>
  );
}
