import { type Command, Option } from 'commander';
import { count, list } from './arguments.js';
import { roles, setupParts } from './choices.js';
import { addBatchCommands } from './commands/batch.js';
import { addDeadLetterCommands } from './commands/dead-letter.js';
import { addEventCommands } from './commands/events.js';
import { addKeyCommands } from './commands/key.js';
import { addListCommands } from './commands/lists.js';
import { addOperatorCommands } from './commands/operate.js';

/** The commands that run a Caseline, or talk to one. Those that need the servers' libraries load them when they run. */
export function addServerCommands(program: Command, project: Option): void {
  program
    .command('dev')
    .description('run a project on this machine: set up, deploy its models, serve, and reload on change')
    .addOption(project)
    .addOption(
      new Option('--stack <stack>', 'kafka starts the real servers').choices(['embedded', 'kafka']).default('embedded'),
    )
    .option('--open', 'open the console in a browser, if this is a terminal')
    .option('--no-watch', 'do not reload, and run in one process, to which a debugger can attach')
    .addHelpText('after', '\nSettings come from CASELINE_* variables, such as CASELINE_PORT for the port.')
    .action(async (options) => (await import('./commands/dev.js')).dev(options));

  program
    .command('setup')
    .description("make a namespace's tables, topics, schemas, slot and connector; safe to repeat")
    .addOption(project)
    .addOption(
      new Option('--print [part]', 'change nothing, and print what an administrator must apply').choices(setupParts),
    )
    .action(async (options) => (await import('./commands/setup.js')).setup(options));

  for (const [depth, description] of [
    ['status', 'show how each namespace stands, what is wrong, and the fix'],
    ['doctor', "the same, and look for lost data and at PostgreSQL's settings"],
  ] as const) {
    program
      .command(depth)
      .description(description)
      .addOption(project)
      .option('--json', 'print one JSON line for each namespace')
      .addHelpText('after', '\nEnds with 0 if all work runs, 2 if some is held up, and 3 if no case can run.')
      .action(async (options) => (await import('./commands/status.js')).status(depth, options));
  }

  program
    .command('recover')
    .description("repair a lost slot or connector, the loss of Kafka's data, or a restored database; safe to repeat")
    .addOption(project)
    .option('--dry-run', 'change nothing, and say what was lost and what would be done')
    .option('--restored', 'the database was restored from a backup, even if nothing shows it')
    .option('--resend', 'Kafka has lost records, even if nothing shows it: send all that the outbox has kept')
    .option('--json', 'print one JSON line for each namespace')
    .action(async (options) => (await import('./commands/recover.js')).recover(options));

  program
    .command('serve')
    .description('run one process of a namespace that is set up')
    .addOption(project)
    .option('--roles <role...>', `some of ${roles.join(',')} (default: all)`, list)
    .option('--pools <pool...>', 'the pools whose tasks this worker takes (default: all)', list)
    .action(async (options) => (await import('./commands/serve.js')).serve(options));

  program
    .command('deploy')
    .description('deploy models to a running Caseline, all or none')
    .argument('<files...>', 'BPMN and DMN files, or folders of them')
    .action(async (paths) => (await import('./commands/deploy.js')).deploy(paths));

  program
    .command('verify')
    .description('check that nothing was lost, repeated or left stuck; it only reads, and is safe beside live work')
    .addOption(project)
    .option('--at-rest', 'no work is coming in, so whatever has not arrived is lost')
    .option('--acknowledged <file>', "also look for all that a client's journal says was acknowledged (JSON lines)")
    .option('--json', 'print one JSON line for each namespace')
    .action(async (options) => (await import('./commands/verify.js')).verifyTenants(options));

  program
    .command('partitions')
    .description("add partitions to groups' topics, so that more processes can share them; safe under load")
    .argument('<count>', 'how many each topic will have', count)
    .argument('<group...>', 'processor, workers.<pool>, forwarder or lists')
    .addOption(project)
    .option('--wait-for <group...>', "other teams' groups that must first catch up with the case events", list)
    .option('--patience <seconds>', 'how long the relay may be held while groups catch up', count, 30)
    .action(async (to, groups, options) => (await import('./commands/partitions.js')).partitions(to, groups, options));

  addOperatorCommands(program);
  addBatchCommands(program);
  addDeadLetterCommands(program);
  addKeyCommands(program);
  addListCommands(program);
  addEventCommands(program, project);
  askForArgumentsFirst(program);
}

/** A flag that takes several names would take an argument behind it for one more. */
function askForArgumentsFirst(command: Command): void {
  for (const subcommand of command.commands) askForArgumentsFirst(subcommand);
  const flags = command.options.filter(({ variadic }) => variadic).map(({ long }) => long);
  if (flags.length === 0 || command.registeredArguments.length === 0) return;
  const usage = `${command.usage().replace('[options] ', '')} [options]`;
  command.usage(usage).showHelpAfterError(`Arguments go before ${flags.join(' or ')}. Add --help for usage.`);
}
