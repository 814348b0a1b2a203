'use client';

import { useEffect, useEffectEvent } from 'react';

/** Runs `action` on a plain key press that is not meant for a field, a menu or a dialog. */
export function useShortcut(key: string, action: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const busy = (event.target as Element).closest('input, textarea, select, [role=dialog], [role=menu]');
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey || busy) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
