import type { Command } from 'commander';
import * as z from 'zod';
import { createRecoveryLink } from '../auth/links';
import { setConfig } from '../config/config';
import { readEnvironment } from '../config/environment';
import { loadConfig } from '../config/load';
import { parseInput } from '../http/input';
import { emailSchema } from '../people/schemas';

function recover(address: string, { json }: { json?: boolean }): void {
  const { email } = parseInput(z.object({ email: emailSchema }), { email: address });
  setConfig(loadConfig(readEnvironment(), { createSecret: false }));
  const link = createRecoveryLink(email);
  console.log(
    json ? JSON.stringify({ link }) : `Open this link within an hour to sign in as the admin ${email}:\n${link}`,
  );
}

export function registerRecover(program: Command): void {
  program
    .command('recover <email>')
    .description('print a one-time link that signs in as an admin, when nobody can')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      "\nRun it with the server's environment; the server may keep running.\n\nExample:\n  handrail-server recover admin@example.com",
    )
    .action(recover);
}
