import type { Command } from 'commander';
import { list, time } from '../arguments.js';
import { api } from '../client.js';
import { columns, jsonOption, type ListOptions, printList } from './tables.js';

export function addKeyCommands(program: Command): void {
  const keys = program.command('key').description('make and revoke API keys');
  keys
    .command('create <user>')
    .description('make a key, and print its token, which is shown only this once')
    .option('--groups <group...>', 'the groups whose tasks the user may take', list)
    .option(
      '--roles <role...>',
      'case-worker, modeller, operator, auditor, system, external-worker, admin; without one, an outsider',
      list,
    )
    .option('--expires-at <time>', 'a time or UTC date, such as 2030-01-31T17:00:00Z (default: never)', time)
    .action(async (user: string, rights: object) => {
      console.log((await api().createApiKey({ user, ...rights })).token);
    });
  keys
    .command('list')
    .description('list the keys')
    .addOption(jsonOption)
    .action(({ json }: ListOptions) => printList(api().listApiKeys(), columns.keys, json));
  keys
    .command('revoke <key>')
    .description('revoke a key by its id')
    .action(async (id: string) => {
      const { user } = await api().revokeApiKey({ id });
      console.log(`That key of ${user} is revoked.`);
    });
}
