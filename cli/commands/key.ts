import type { Command } from 'commander';
import { api, printAll } from '../client.js';

const list = (text: string): string[] => text.split(',').map((each) => each.trim());

export function addKeyCommands(program: Command): void {
  const keys = program.command('key').description('make and revoke API keys');
  keys
    .command('create <user>')
    .description('make a key, and print its token, which is shown only this once')
    .option('--groups <list>', 'the groups whose tasks the user may take', list)
    .option(
      '--roles <list>',
      'case-worker, modeller, operator, auditor, system, external-worker, admin; without one, an outsider',
      list,
    )
    .option('--expires-at <time>', 'such as 2030-01-31T17:00:00Z (default: never)')
    .action(async (user: string, rights: object) => {
      console.log((await api().createApiKey({ user, ...rights })).token);
    });
  keys
    .command('list')
    .description('list the keys, one JSON line each')
    .action(() => printAll(api().listApiKeys()));
  keys
    .command('revoke <key>')
    .description('revoke a key by its id')
    .action(async (id: string) => {
      const { user } = await api().revokeApiKey({ id });
      console.log(`That key of ${user} is revoked.`);
    });
}
