import type { Command } from 'commander';
import { api } from '../client.js';
import { printable, printJson, printJsonLines } from '../terminal.js';
import { UsageError } from '../usage-error.js';

/** Adds to `caseline case` what concerns a case's record, and how long that is kept. */
export function addRecordCommands(cases: Command): void {
  cases
    .command('timeline <case>')
    .description('tell in words who did what')
    .action(async (id: string) => {
      for await (const { at, type, actor, text } of api().getTimeline({ id })) {
        console.log(printable(`${at}  ${type === 'Commented' ? `${actor} commented: ` : ''}${text}`));
      }
    });
  cases
    .command('trace <case>')
    .description('list the changes to its dossier, one JSON line each')
    .option('--path <pointer>', 'only those of this field, such as /address/street')
    .action((id: string, filter: Record<string, string>) => printJsonLines(api().getTrace({ ...filter, id })));
  cases
    .command('comment <case> <text>')
    .description('comment on it')
    .option('--public', 'show it to the people of the case too')
    .action((id: string, text: string, options: { public?: true }) =>
      api()
        .addComment({ id, text, visibility: options.public ? 'public' : 'internal' })
        .then(printJson),
    );
  cases
    .command('retention <case>')
    .description('say when it is to be archived, and list its legal holds')
    .action((id: string) => api().getRetention({ id }).then(printJson));
  cases
    .command('hold <case> <reason>')
    .description('keep it from being archived or erased')
    .action((id: string, reason: string) => api().placeHold({ id, reason }).then(printJson));
  cases
    .command('lift <case> <hold>')
    .description('lift a legal hold')
    .action((id: string, holdId: string) => api().liftHold({ id, holdId }).then(printJson));
  cases
    .command('archive <case>')
    .description('have it archived now, if it has ended')
    .action((id: string) => api().archiveCase({ id }).then(printJson));
  cases
    .command('erase <case>')
    .description('remove all its personal data, if it has ended')
    .option('--yes', 'confirm that this cannot be undone')
    .action((id: string, { yes }: { yes?: true }) => {
      if (!yes) throw new UsageError('An erased case cannot be brought back, and is not exported. Confirm with --yes.');
      return api().eraseCase({ id }).then(printJson);
    });
}
