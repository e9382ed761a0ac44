import { runCommand } from './exit.js';
import { programFor } from './program.js';
import { unknownSettings } from './settings/settings.js';

for (const name of unknownSettings(process.env))
  console.error(`Warning: ${name} is no setting of Caseline's, and is ignored.`);

await runCommand(async () => (await programFor(process.argv[2])).parseAsync());
