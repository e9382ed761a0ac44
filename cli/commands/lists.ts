import type { Command } from 'commander';
import type { Rebuild } from '../../sdk/client/index.js';
import { api } from '../client.js';
import { showProgress } from '../terminal.js';

const hintAfterMs = 10_000;

export function addListCommands(program: Command): void {
  const lists = program.command('lists').description('look after the case list and the work list');
  lists
    .command('rebuild')
    .description('compare the lists with the cases and mend them, while both are in use')
    .option('--detach', 'do not wait for it')
    .action(async ({ detach }: { detach?: true }) => {
      await api().rebuildLists();
      console.log(detach ? '"caseline lists watch" shows its progress.' : 'The rebuild goes on if you press Ctrl-C.');
      if (!detach) await watch();
    });
  lists.command('watch').description('show the progress of the latest rebuild until it ends').action(watch);
}

async function watch(): Promise<void> {
  let hintAt = performance.now() + hintAfterMs;
  async function read(): Promise<Rebuild> {
    const rebuild = await api().getListsRebuild();
    if (rebuild.status === 'waiting' && performance.now() > hintAt) {
      console.error('It has not begun. Does a process have the role "lists"?');
      hintAt = Number.POSITIVE_INFINITY;
    }
    return rebuild;
  }
  const rebuild = await showProgress(read, ({ status }) => status === 'completed', describe);
  if (rebuild.failed === 0) return;
  console.log(`${rebuild.failed} cases could not be written. The log of the role "lists" names them.`);
  process.exitCode = 1;
}

const describe = ({ status, checked, written, removed }: Rebuild): string =>
  `${status}: ${checked} cases checked, ${written} written, ${removed} removed`;
