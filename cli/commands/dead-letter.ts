import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { time } from '../arguments.js';
import { api } from '../client.js';
import { printable, printJson } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { columns, jsonOption, type ListOptions, printList } from './tables.js';

type Filter = Record<string, string>;

const lookEveryMs = 250;
/** With no progress for this long, no process reads the letters' group. */
const patienceMs = 30_000;

export function addDeadLetterCommands(program: Command): void {
  const letters = program.command('dead-letter').description('list, replay or discard the records that were set aside');
  const filtered = (usage: string, description: string): Command =>
    letters
      .command(usage)
      .description(description)
      .option('--group <group>', 'set aside by this consumer group')
      .option('--topic <topic>', 'from this topic')
      .option('--code <code>', 'with this code')
      .option(
        '--created-from <time>',
        'set aside at or after this time or UTC date, such as 2030-01-31T17:00:00Z',
        time,
      )
      .option('--status <status>', 'open, replaying, replayed or discarded (default: open)');
  const deciding = (
    verb: string,
    description: string,
    one: (id: string) => Promise<void>,
    many: (filter: Filter) => Promise<void>,
  ) =>
    filtered(`${verb} [letter]`, description)
      .option('--all', 'every one that matches')
      .action((id: string | undefined, { all, ...filter }: Filter) => {
        if (all && !id) return many(filter);
        if (id && !all && Object.keys(filter).length === 0) return one(id);
        throw new UsageError("Give either a dead letter's id, or --all with any filters.");
      });

  filtered('list', 'list them')
    .addOption(jsonOption)
    .action(({ json, ...filter }: ListOptions) => printList(api().listDeadLetters(filter), columns.deadLetters, json));
  filtered('count', 'count them by group, topic and code')
    .addOption(jsonOption)
    .action(({ json, ...filter }: ListOptions) =>
      printList(api().countDeadLetters(filter), columns.deadLetterCounts, json),
    );
  letters
    .command('show <letter>')
    .description('print one with its whole record')
    .action(async (id: string) => printJson(await api().getDeadLetter({ id })));
  deciding('replay', 'hand them to their consumer again, and say how that went', replayOne, replayMany);
  deciding('discard', 'close them without applying them', discardOne, discardMany);
}

async function replayOne(id: string): Promise<void> {
  const read = () => api().getDeadLetter({ id });
  await api().replayDeadLetter({ id });
  await untilNoneLeft(async () => Number((await read()).status === 'replaying'));
  const { status, code, cause } = await read();
  if (status === 'open') throw new UsageError(printable(`It is open again, with ${code}: ${cause}`));
  console.log(`It was ${status}.`);
}

async function replayMany(filter: Filter): Promise<void> {
  // Not by their code, which a letter that fails again may have changed.
  const { code, ...origin } = filter;
  const totalOf = (status: string) => total({ ...origin, status });
  const replayedBefore = await totalOf('replayed');
  const { count } = await api().replayDeadLetters({ filter });
  console.log(`Replaying ${count}.`);
  await untilNoneLeft(() => totalOf('replaying'));
  // The open ones would not tell: they include those of other codes, and those that have come meanwhile.
  const failed = count - ((await totalOf('replayed')) - replayedBefore);
  if (failed > 0) throw new UsageError(`Open again: ${failed} of ${count}. "caseline dead-letter list" shows why.`);
  console.log(`Done. Still open, with any code: ${await totalOf('open')}.`);
}

async function discardOne(id: string): Promise<void> {
  await api().discardDeadLetter({ id });
  console.log('It was discarded.');
}

async function discardMany(filter: Filter): Promise<void> {
  const { count } = await api().discardDeadLetters({ filter });
  console.log(`Discarded ${count}.`);
}

async function total(filter: Filter): Promise<number> {
  const { items } = await api().countDeadLetters(filter);
  return items.reduce((sum, { count }) => sum + count, 0);
}

async function untilNoneLeft(countLeft: () => Promise<number>): Promise<void> {
  let [before, movedAt] = [0, performance.now()];
  for (let left = await countLeft(); left > 0; left = await countLeft()) {
    if (left !== before) [before, movedAt] = [left, performance.now()];
    if (performance.now() > movedAt + patienceMs) {
      throw new UsageError(`No process has taken the last ${left}. They stay "replaying" until one reads their group.`);
    }
    await setTimeout(lookEveryMs);
  }
}
