import type { Command } from 'commander';
import type { TimelineEntry } from '../../store/records/record.types.js';
import { callApi, itemsOf, pathOf, printAll, printJson } from '../client.js';
import { printable } from '../reports.js';
import { UsageError } from '../usage-error.js';

/** Adds to `caseline case` what concerns a case's record, and how long that is kept. */
export function addRecordCommands(cases: Command): void {
  const post = async (path: string[], body = {}) => printJson(await callApi('POST', pathOf('cases', ...path), body));

  cases
    .command('timeline <case>')
    .description('tell in words who did what')
    .action(async (id: string) => {
      for await (const { at, type, actor, text } of itemsOf<TimelineEntry>(pathOf('cases', id, 'timeline'))) {
        console.log(printable(`${at}  ${type === 'Commented' ? `${actor} commented: ` : ''}${text}`));
      }
    });
  cases
    .command('trace <case>')
    .description('list the changes to its dossier, one JSON line each')
    .option('--path <pointer>', 'only those of this field, such as /address/street')
    .action((id: string, filter: Record<string, string>) => printAll(pathOf('cases', id, 'trace'), filter));
  cases
    .command('comment <case> <text>')
    .description('comment on it')
    .option('--public', 'show it to the people of the case too')
    .action((id: string, text: string, options: { public?: true }) =>
      post([id, 'comments'], { text, visibility: options.public ? 'public' : 'internal' }),
    );
  cases
    .command('retention <case>')
    .description('say when it is to be archived, and list its legal holds')
    .action(async (id: string) => printJson(await callApi('GET', pathOf('cases', id, 'retention'))));
  cases
    .command('hold <case> <reason>')
    .description('keep it from being archived or erased')
    .action((id: string, reason: string) => post([id, 'holds'], { reason }));
  cases
    .command('lift <case> <hold>')
    .description('lift a legal hold')
    .action((id: string, holdId: string) => post([id, 'holds', holdId, 'lift']));
  cases
    .command('archive <case>')
    .description('have it archived now, if it has ended')
    .action((id: string) => post([id, 'archive']));
  cases
    .command('erase <case>')
    .description('remove all its personal data, if it has ended')
    .option('--yes', 'confirm that this cannot be undone')
    .action((id: string, { yes }: { yes?: true }) => {
      if (!yes) throw new UsageError('An erased case cannot be brought back, and is not exported. Confirm with --yes.');
      return post([id, 'erase']);
    });
}
