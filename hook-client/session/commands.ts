import type { Command } from 'commander';

export function restoreCommand(program: Command): void {
  program
    .command('restore')
    .description('list the copies kept before an agent changed files, or bring one back')
    .argument('[target]', "a copy's id, or a file or folder, whose latest copy is restored")
    .option('--list', 'only list the copies of the target')
    .option('--to <folder>', 'restore into this folder instead of in place')
    .action(async (target: string | undefined, _options: unknown, command: Command) => {
      await (await import('./copies/command')).restore(target, command.optsWithGlobals());
    });
}

export function formatCommand(program: Command): void {
  const format = program.command('format').description('choose the projects whose formatter may run after an edit');
  format
    .command('allow')
    .description("agree to run this project's formatter")
    .option('-y, --yes', 'do not ask')
    .action(async (_options: unknown, command: Command) => {
      await (await import('./formatting/command')).answerForProject(true, command.optsWithGlobals());
    });
  format
    .command('deny')
    .description('never run it, and stop offering')
    .action(async (_options: unknown, command: Command) => {
      await (await import('./formatting/command')).answerForProject(false, command.optsWithGlobals());
    });
  format
    .command('list')
    .description('show your answer for each project')
    .action(async (_options: unknown, command: Command) => {
      (await import('./formatting/command')).listAgreements(command.optsWithGlobals());
    });
}
