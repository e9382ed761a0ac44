import { Argument, Command, InvalidArgumentError, Option } from 'commander';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, at least 1.');
  return Number(text);
}

/** The first workload is the default. */
export function readArguments(workloads: string[], systems: string[]) {
  const command = new Command('npm run bench --')
    .addArgument(new Argument('[workloads...]').choices(workloads).default(workloads.slice(0, 1)))
    .option('--runs <count>', 'of each workload', count, 3)
    .addOption(new Option('--systems <names...>', 'to run side by side').choices(systems).default(systems))
    .option('--chart <file>', 'an SVG to draw them in')
    .parse();
  return { ...command.opts(), workloads: command.processedArgs[0] as string[] };
}
