import { onTestFinished } from 'vitest';
import { Api } from './api.js';
import { Cli } from './cli.js';
import { temporaryFolder } from './folders.js';

/** Runs `caseline dev` until the test ends. */
export async function startDev(project = 'examples/permit', env = { CASELINE_DATA_DIR: temporaryFolder() }, args = []) {
  const cli = new Cli(['dev', '--project', project, ...args], { CASELINE_PORT: '0', ...env });
  onTestFinished(async () => void (await cli.stop()));
  const curl = await cli.printed(/ {2}(curl .*)\n/, 120_000);
  const api = new Api(await cli.printed(/Caseline is ready at (\S+)/), await cli.printed(/Token: (\S+)/));
  return Object.assign(cli, { api, curl, clientEnv: { CASELINE_URL: api.url, CASELINE_ADMIN_TOKEN: api.token } });
}
