import { Command, Option } from 'commander';

/** The command line. It may leave out the commands that are not the one `asked` for. */
export async function programFor(asked?: string): Promise<Command> {
  const project = new Option('--project <folder>', 'the folder with caseline.config.ts').default('.');

  const program = new Command('caseline')
    .description(
      'Runs long-lived cases from BPMN models on Kafka and PostgreSQL. Settings come from CASELINE_* variables.',
    )
    .showHelpAfterError('Add --help for usage.');

  program
    .command('init')
    .description('make a small project with a model, a form, handlers and a test; overwrites nothing')
    .argument('[folder]', 'where to make it', '.')
    .action(async (folder) => (await import('./commands/init.js')).init(folder));

  program
    .command('types')
    .description('write caseline.generated.ts: the types of what the models, schemas and service contracts name')
    .addOption(project)
    .option('--check', 'write nothing, and end with 1 if the file is stale')
    .action(async (options) => (await import('./commands/types.js')).types(options));

  program
    .command('check')
    .description('find what is wrong with models, and list the handlers and functions that they need')
    .argument('[files...]', "BPMN and DMN files, or folders of them (default: the project's models)")
    .addOption(project)
    .option('--json', 'print one JSON line for each file')
    .action(async (paths, options) => (await import('./commands/check.js')).check(paths, options));

  program
    .command('test')
    .description('run scenarios on the engine in memory, with a fake clock')
    .argument('<scenarios...>', 'JSON files, or folders of them')
    .addOption(project)
    .option('--handlers', "call the project's real handlers")
    .option('--coverage', 'list the elements that no scenario entered')
    .option('--json', 'print one JSON line for each file')
    .action(async (paths, options) => (await import('./commands/test.js')).test(paths, options));

  // The other commands load much that a check does not need.
  if (!program.commands.some((command) => command.name() === asked)) {
    (await import('./server-commands.js')).addServerCommands(program, project);
  }

  return program;
}
