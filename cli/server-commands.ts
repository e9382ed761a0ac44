import { type Command, Option } from 'commander';
import { addBatchCommands } from './commands/batch.js';
import { addDeadLetterCommands } from './commands/dead-letter.js';
import { deploy } from './commands/deploy.js';
import { dev } from './commands/dev.js';
import { addEventCommands } from './commands/events.js';
import { addKeyCommands } from './commands/key.js';
import { addOperatorCommands } from './commands/operate.js';
import { serve } from './commands/serve.js';
import { setup } from './commands/setup.js';
import { roles } from './roles.js';
import { printedParts } from './setup/print.js';

/** The commands that run a Caseline, or talk to one. */
export function addServerCommands(program: Command, project: Option): void {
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
  addDeadLetterCommands(program);
  addKeyCommands(program);
  addEventCommands(program, project);
}
