import { type Command, InvalidArgumentError } from 'commander';
import type { Case, Forecast, JsonObject, Operations } from '../../sdk/client/index.js';
import { count, jsonArgument, list } from '../arguments.js';
import { api, applied } from '../client.js';
import { describeCase, describeForecast } from '../reports.js';
import { UsageError } from '../usage-error.js';
import { runBatch } from './batch.js';

interface Shared {
  process?: string;
  dossier?: JsonObject;
  remove?: string[];
  dryRun?: true;
}

type Migration = Shared & { to?: number; map?: Record<string, string>; reset?: string[] };
type Move = Shared & Pick<Operations['moveTokens']['input'], 'cancel' | 'start' | 'within'>;

const pairs = (text: string, earlier: Record<string, string> = {}): Record<string, string> =>
  list(text).reduce(withPair, earlier);

function withPair(mapping: Record<string, string>, text: string): Record<string, string> {
  const [, from, to] = /^([^=]+)=([^=]+)$/.exec(text) ?? [];
  if (!from || !to) throw new InvalidArgumentError('Write it as OLD=NEW, such as review=assess.');
  if (Object.hasOwn(mapping, from)) throw new InvalidArgumentError(`"${from}" is mapped already.`);
  return { ...mapping, [from]: to };
}

const withShared = (command: Command): Command =>
  command
    .option('--process <id>', "a called process, in place of the case's own")
    .option('--dossier <json>', 'fields to set in the same step', jsonArgument)
    .option('--remove <field...>', 'fields to take out in the same step', list)
    .option('--dry-run', 'only say what would happen');

const withMigration = (command: Command): Command =>
  withShared(
    command
      .option('--to <version>', 'the version to go to (default: the latest)', count)
      .option('--map <old=new...>', 'the new ids of renamed elements and flows', pairs)
      .option(
        '--reset <id...>',
        'tasks, timers and subscriptions to make afresh, and flows whose token at a join to give up',
        list,
      ),
  );

export function addRunningCaseCommands(cases: Command, caseTypes: Command): void {
  withMigration(cases.command('migrate <case>').description('take it to another version of its model')).action(
    async (id: string, { to: version, map: mapping, dryRun, ...rest }: Migration) => {
      const input = { id, version, mapping, ...rest };
      if (dryRun) showForecast(await api().migrateCase({ ...input, dryRun }));
      else await showApplied(id, 'CaseMigrated', () => api().migrateCase(input, applied));
    },
  );

  withShared(
    cases
      .command('move <case>')
      .description('cancel what waits at some elements, and start before others')
      .option('--cancel <id...>', 'the elements at which to cancel', list)
      .option('--start <id...>', 'the elements before which to start; for a join, a flow into it', list)
      .option('--within <visit>', 'only in this visit, such as one instance of a multi-instance', count),
  ).action(async (id: string, { dryRun, ...move }: Move) => {
    if (!move.cancel && !move.start) throw new UsageError('Give --cancel, --start or both.');
    if (dryRun) showForecast(await api().moveTokens({ id, ...move, dryRun }));
    else await showApplied(id, 'TokensMoved', () => api().moveTokens({ id, ...move }, applied));
  });

  withMigration(
    caseTypes
      .command('migrate <name>')
      .description('take its active cases to another version, as a batch')
      .option('--from <version>', 'only those on this version', count)
      .option('--detach', "print the batch's id, and do not wait"),
  ).action((type: string, options: Migration & { from?: number; detach?: true }) => {
    const { from, to: version, map: mapping, dossier, dryRun, detach, ...rest } = options;
    const migration = { version, mapping, ...rest };
    return runBatch({ action: 'migrate-cases', filter: { type, version: from }, migration, dossier, dryRun, detach });
  });
}

function showForecast(forecast: Forecast): void {
  console.log(describeForecast(forecast));
  if (forecast.obstacles.length > 0) process.exitCode = 1;
}

/** The wait may end before the command's turn has come. Only the history tells. */
async function showApplied(id: string, stepType: string, send: () => Promise<Case>): Promise<void> {
  async function times(): Promise<number> {
    let found = 0;
    for await (const { steps } of api().getHistory({ id, limit: 1000 }))
      found += steps.filter(({ type }) => type === stepType).length;
    return found;
  }
  const before = await times();
  console.log(describeCase(await send()));
  if ((await times()) > before) return;
  console.log('It has not been applied yet, and still waits for its turn. "case history" will tell how it ends.');
  process.exitCode = 1;
}
