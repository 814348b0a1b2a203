import type { Effect } from '@/core/effects/effect';
import type { AuditEvent, EventDetail } from '@/core/protocol/event';

/** Devices send effects loosely typed, so the fields are only ever turned into text here. */
function effectsOf(detail: EventDetail): Effect[] {
  return detail.effects as Effect[];
}

/** What an effect is aimed at, whichever program or tool carries it. */
function targetOf(effect: Effect): string | undefined {
  const path = effect.projectPath ?? effect.path;
  switch (effect.kind) {
    case 'read':
      return path && `read ${path}`;
    case 'write':
    case 'delete':
      return path && `change ${path}`;
    case 'network':
      return effect.host && `reach ${effect.host}`;
    case 'git':
    case 'data':
      return `${effect.kind} ${effect.operation} ${effect.branch ?? ''}`;
    case 'secret':
      return `secret ${effect.format}`;
    case 'mcp':
      return `mcp ${effect.server} ${effect.tool}`;
    case 'run':
      return effect.program && `run ${effect.program} ${effect.subcommand?.[0] ?? ''}`;
    default:
      return undefined;
  }
}

function targetsOf(effects: Effect[]): string[] {
  return [...new Set(effects.flatMap((effect) => targetOf(effect) || []))];
}

/** The targets of the part that the deciding rule matched. A program counts only when nothing more specific does. */
export function matchedTargets(detail: EventDetail): string[] {
  const { span } = detail;
  const all = effectsOf(detail);
  const exact = all.filter((effect) => span && effect.span?.[0] === span[0] && effect.span[1] === span[1]);
  const matched = exact.length > 0 ? exact : all;
  const specific = targetsOf(matched.filter((effect) => effect.kind !== 'run'));
  return specific.length > 0 ? specific : targetsOf(matched);
}

export function allTargets(detail: EventDetail): string[] {
  return targetsOf(effectsOf(detail));
}

/** How a call went about it: the tool and the matched text. The same route again is a retry. */
export function routeOf({ tool, detail }: AuditEvent): string {
  const programs = effectsOf(detail).flatMap((effect) => effect.program ?? []);
  return JSON.stringify([tool, [...new Set(programs)], detail.text.slice(...(detail.span ?? []))]);
}
