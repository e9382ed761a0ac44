import { Command, Option } from 'commander';
import { addBatchCommands } from './commands/batch.js';
import { deploy } from './commands/deploy.js';
import { dev } from './commands/dev.js';
import { addKeyCommands } from './commands/key.js';
import { addOperatorCommands } from './commands/operate.js';
import { serve } from './commands/serve.js';
import { setup } from './commands/setup.js';
import { describeError } from './reports.js';
import { roles } from './roles.js';
import { unknownSettings } from './settings/settings.js';
import { printedParts } from './setup/print.js';

const project = new Option('--project <folder>', 'the folder with caseline.config.ts').default('.');

const program = new Command('caseline')
  .description(
    'Runs long-lived cases from BPMN models on Kafka and PostgreSQL. Settings come from CASELINE_* variables.',
  )
  .showHelpAfterError('Add --help for usage.');

program
  .command('dev')
  .description('run a project on this machine: set up, deploy its models and serve')
  .addOption(project)
  .addOption(
    new Option('--stack <stack>', 'kafka starts the real servers').choices(['embedded', 'kafka']).default('embedded'),
  )
  .action(dev);

program
  .command('setup')
  .description("make a namespace's tables, topics, schemas, slot and connector; safe to repeat")
  .addOption(project)
  .addOption(
    new Option('--print [part]', 'change nothing, and print what an administrator must apply').choices(
      Object.keys(printedParts),
    ),
  )
  .action(setup);

program
  .command('serve')
  .description('run one process of a namespace that is set up')
  .addOption(project)
  .option('--roles <list>', `some of ${roles.join(',')} (default: all)`)
  .option('--pools <list>', 'the pools whose tasks this worker takes (default: all)')
  .action(serve);

program
  .command('deploy')
  .description('deploy models to a running Caseline, all or none')
  .argument('<files...>', 'BPMN files, or folders of them')
  .action(deploy);

addOperatorCommands(program);
addBatchCommands(program);
addKeyCommands(program);

for (const name of unknownSettings(process.env))
  console.error(`Warning: ${name} is no setting of Caseline's, and is ignored.`);

// A reader such as `head` that has seen enough is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  console.error(process.env.CASELINE_LOG_LEVEL === 'debug' ? (error as Error).stack : describeError(error as Error));
  process.exitCode = 1;
}
// A project's own timers or connections must not keep the process alive. The callback waits for a pipe to be flushed.
process.stdout.write('', () => process.exit());
