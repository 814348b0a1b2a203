import { createHash } from 'node:crypto';
import { isRecord } from '@/core/policy/understood';
import { handlersOf } from './json-hooks';
import { valueAt } from './json-text';
import { isOurs } from './marker';

export interface TrustRecord {
  /** Names a hook by its file, event and position. */
  key: string;
  hash: string;
}

/** Codex hashes the JSON of a hook with its defaults filled in and its keys sorted. */
function hashOf(event: string, { command, onFailure, timeout, type }: Record<string, unknown>): string {
  const identity = { event_name: event, hooks: [{ async: false, command, onFailure, timeout, type }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

/**
 * Codex silently skips a user's hook until its hash is recorded in config.toml, as `/hooks` does.
 * These are the records for Handrail's own hooks in a hooks.json, and for no others.
 */
export function trustRecords(path: string, text: string): TrustRecord[] {
  const hooks = valueAt(text, ['hooks']);
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([name, groups]) => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return (Array.isArray(groups) ? groups : []).flatMap((group, groupIndex) =>
      handlersOf(group).flatMap((handler, index) =>
        isRecord(handler) && isOurs(handler)
          ? [{ key: `${path}:${event}:${groupIndex}:${index}`, hash: hashOf(event, handler) }]
          : [],
      ),
    );
  });
}
