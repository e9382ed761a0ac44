import { type Command, Option } from 'commander';
import { caseId, count, time } from '../arguments.js';

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices).default(choices[0]);

export function addEventCommands(program: Command, project: Option): void {
  program
    .command('tail')
    .description("print a topic's records, decoded, as they come")
    .argument('[topic]', 'with or without the namespace', 'case-events')
    .addOption(project)
    .addOption(choice('--from <edge>', 'where to begin', ['end', 'start']))
    .option('--no-follow', 'print what the topic holds, and end')
    .option('--case <id>', 'only the records of this case', caseId)
    .option('--count <n>', 'end after this many records', count)
    .option('--json', 'print one JSON line for each record')
    .action(async (topic, options) => (await import('../events/tail.js')).tail(topic, options));

  program
    .command('export')
    .description('write the event log of a running Caseline, for process mining')
    .addOption(
      new Option('--format <format>', 'default: csv, unless --output ends in .jsonl').choices(['csv', 'jsonl']),
    )
    .option('--output <file>', 'it appears only when it is complete (default: standard output)')
    .option('--type <type>', 'only cases of this type')
    .addOption(new Option('--status <status>', 'only such cases').choices(['active', 'completed', 'cancelled']))
    .option('--created-from <time>', 'only cases started at or after this time or UTC date', time)
    .option('--created-before <time>', 'only cases started before it', time)
    .addOption(choice('--elements <which>', 'all adds events, gateways, subprocesses and calls', ['tasks', 'all']))
    .addOption(choice('--lifecycle <which>', 'complete gives one row for each finished visit', ['all', 'complete']))
    .action(async (options) => (await import('../events/export.js')).exportLog(options));

  program
    .command('republish')
    .description('publish the history on the case events again, for a new consumer; safe to repeat')
    .addOption(project)
    .option('--type <type>', 'only cases of this type')
    .option('--case <id>', 'only this case', caseId)
    .option('--after <id>', 'go on after this case, where an earlier run has stopped', caseId)
    .action(async (options) => (await import('../events/republish.js')).republish(options));

  program
    .command('asyncapi')
    .description("print the AsyncAPI document of the namespace's topics")
    .addOption(project)
    .action(async (options) => (await import('../events/asyncapi.js')).printAsyncApi(options));
}
