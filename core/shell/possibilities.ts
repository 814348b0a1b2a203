import { type Frame, forkOf, type Result } from './frame';
import { OPAQUE } from './marks';
import { ARGUMENTS, CWD, MACHINE, type Scope } from './scope';

const MAX_POSSIBILITIES = 16;

function mentions(text: string, name: string): boolean {
  if (name === CWD) return true;
  if (name === ARGUMENTS) return /\$\{?[\d@*#]/.test(text);
  return !name.startsWith(MACHINE) && (text.includes(`$${name}`) || text.includes(`{${name}`));
}

/** Runs `body` once for each combination of values that the folder, and the variables the node names, may have. */
export function forEachPossibility(
  node: { pos: number; end: number },
  frame: Frame,
  body: (inner: Frame) => Result,
): Result {
  if (!frame.scope.hasAlternatives) return body(frame);
  frame.host.budget.spend(frame.scope.size / 32);
  const text = frame.source.slice(node.pos, node.end);
  const names = frame.scope.ambiguousNames().filter((name) => mentions(text, name));
  if (names.length === 0) return body(frame);

  let scopes = [frame.scope];
  for (const name of names) {
    const values = frame.scope.alternatives(name) ?? [];
    const choices = scopes.length * values.length > MAX_POSSIBILITIES ? [[OPAQUE]] : values;
    scopes = scopes.flatMap((scope) =>
      choices.map((value) => {
        const pinned = forkOf(frame, scope);
        pinned.set(name, value);
        return pinned;
      }),
    );
  }
  frame.host.budget.spend(scopes.length);
  const results = scopes.map((scope) => body({ ...frame, scope }));
  frame.scope.become(scopes.reduce((all: Scope, scope) => all.merge(scope)));
  const statuses = new Set(results.map((result) => result.status));
  return {
    out: [...new Set(results.map((result) => result.out))].join(''),
    status: statuses.size === 1 ? results[0]?.status : 'maybe',
  };
}
