import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { CopyButton } from './copy-button';

export function Code({ className, ...rest }: ComponentProps<'code'>): ReactNode {
  return <code className={clsx('wrap-anywhere rounded bg-subtle px-1 py-px text-xs', className)} {...rest} />;
}

/** A block of text, such as a command or a token, with a button that copies it. */
export function CopyBlock({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-subtle py-1 pr-1 pl-3">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-1 text-xs leading-5">{text}</pre>
      <CopyButton text={text} label={label} />
    </div>
  );
}
