import { parse } from 'unbash';
import type { Call } from './call';
import type { Analysis, Effect } from './effect';
import type { Facts } from './facts';

/** Works out what a call would do, without running anything. So far it sees only plain commands. */
export function analyse(call: Call, _facts: Facts): Analysis {
  if (call.kind !== 'shell') return { effects: [] };
  const effects = parse(call.command).commands.flatMap(({ command }): Effect[] => {
    if (command.type !== 'Command' || !command.name) return [];
    const args = command.args.map((word) => word.text);
    return [{ kind: 'run', program: command.name.value, args, subcommand: args, span: [command.pos, command.end] }];
  });
  return { effects };
}
