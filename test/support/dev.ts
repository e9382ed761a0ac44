import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Api } from './api.js';
import { copyBlankDatabase } from './blank-database.js';
import { Cli } from './cli.js';
import { temporaryFolder } from './folders.js';

/** Optimising the embedded database's WebAssembly takes two seconds, which no test runs long enough to win back. */
export const briefRun = ['--liftoff-only'];

/** The setting for a data folder whose database exists already, which spares `caseline dev` most of its first start. */
export async function preparedDataFolder() {
  const folder = temporaryFolder();
  await copyBlankDatabase(join(folder, 'embedded'));
  return { CASELINE_DATA_DIR: folder };
}

/** Runs `caseline dev` until the test ends. By default in one process, which starts sooner. */
export async function startDev(project = 'examples/permit', env?: object, args = ['--no-watch']) {
  const settings = { CASELINE_PORT: '0', ...(env ?? (await preparedDataFolder())) };
  const cli = new Cli(['dev', '--project', project, ...args], settings, briefRun);
  onTestFinished(async () => void (await cli.stop()));
  const curl = await cli.printed(/ {2}(curl .*)\n/, 120_000);
  const api = new Api(await cli.printed(/Caseline is ready at (\S+)/), await cli.printed(/Token: (\S+)/));
  return Object.assign(cli, { api, curl, clientEnv: { CASELINE_URL: api.url, CASELINE_ADMIN_TOKEN: api.token } });
}
