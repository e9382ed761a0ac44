import { Argument, type Command } from 'commander';
import type { Operations } from '../../sdk/client/index.js';
import { batchActions } from '../../store/batches/batch-actions.js';
import { jsonArgument, list } from '../arguments.js';
import { api } from '../client.js';
import { describeBatch, describeBatchForecast } from '../reports.js';
import { showProgress } from '../terminal.js';
import { columns, jsonOption, type ListOptions, printList } from './tables.js';

type Order = Operations['startBatch']['input'] & { detach?: true };

export function addBatchCommands(program: Command): void {
  const batches = program.command('batch').description('act on many tasks, cases or incidents');
  batches
    .command('start')
    .description('start a batch, and show its progress')
    .addArgument(new Argument('<action>').choices(Object.keys(batchActions)))
    .option('--filter <json>', 'such as {"type": "permit"}; {} selects everything', jsonArgument)
    .option('--ids <id...>', 'in place of a filter', list)
    .option('--dossier <json>', 'the result of each task, or fields to set in each migrated case', jsonArgument)
    .option('--migration <json>', 'such as {"version": 2, "mapping": {"old": "new"}}', jsonArgument)
    .option('--dry-run', 'only count the items, and try a migration on each')
    .option('--detach', 'print its id, and do not wait')
    .action((action: Order['action'], options: Omit<Order, 'action'>) => runBatch({ action, ...options }));
  batches.command('watch <batch>').description('show its progress until it ends or is paused').action(watch);
  batches
    .command('list')
    .description('list batches')
    .addOption(jsonOption)
    .action(({ json }: ListOptions) => printList(api().listBatches(), columns.batches, json));
  batches
    .command('items <batch>')
    .description('list how each item has fared')
    .option('--status <status>', 'such as refused')
    .addOption(jsonOption)
    .action((id: string, { json, ...filter }: ListOptions) =>
      printList(api().listBatchItems({ ...filter, id }), columns.batchItems, json),
    );
  for (const verb of ['pause', 'resume', 'cancel'] as const) {
    batches
      .command(`${verb} <batch>`)
      .description(`${verb} the sending of its items`)
      .action(async (id: string) => console.log(describeBatch(await api()[`${verb}Batch`]({ id }))));
  }
}

export async function runBatch({ detach, ...order }: Order): Promise<void> {
  const batch = await api().startBatch(order);
  if ('count' in batch) {
    if (batch.obstacles?.length) process.exitCode = 1;
    return console.log(describeBatchForecast(batch));
  }
  const { id, total } = batch;
  if (total === 0 && !detach) return console.log('Nothing matches, so nothing was done.');
  console.log(detach ? id : `Batch ${id} goes on if you press Ctrl-C.`);
  if (!detach) await watch(id);
}

async function watch(id: string): Promise<void> {
  const batch = await showProgress(
    () => api().getBatch({ id }),
    ({ status }) => status !== 'running',
    describeBatch,
  );
  const { applied, refused, failed } = batch.counts;
  if (batch.action === 'retry-incidents' && applied > 0) {
    console.log('Their tasks now run again. Any that still fail will show in: caseline incident list');
  }
  if (refused + failed > 0)
    console.log(`For the causes: caseline batch items ${id} --status ${refused ? 'refused' : 'failed'}`);
  if (refused + failed > 0 || batch.status !== 'completed') process.exitCode = 1;
}
