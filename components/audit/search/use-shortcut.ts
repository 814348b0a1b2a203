'use client';

import { type RefObject, useEffect, useEffectEvent } from 'react';

/** Runs `action` on a plain key press that is not meant for a field or a menu: on the page, or in the dialog of `inside`. */
export function useShortcut(key: string, action: () => void, inside?: RefObject<Element | null>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const owner = (event.target as Element).closest('input, textarea, select, [role=dialog], [role=menu]');
    const busy = owner !== (inside ? inside.current?.closest('[role=dialog]') : null);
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
