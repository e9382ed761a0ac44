import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { roles } from '../../cli/choices.js';
import { serverLog } from '../../cli/log.js';
import { projectOf } from '../../cli/project.js';
import { readTenants } from '../../cli/settings/tenants.js';
import { setUp } from '../../cli/setup/apply.js';
import { openSites } from '../../cli/site.js';
import { serveTenants } from '../../cli/tenants.js';
import { Api } from './api.js';
import { copyBlankDatabase } from './blank-database.js';
import { until } from './until.js';

/** All of Caseline inside the test's process, on an embedded database. For rules that involve no race. */
export async function startEmbedded(config = {}, env = {}, log?) {
  const { tenants, stop } = await startDeployment(config, { CASELINE_ADMIN_TOKEN: 'test-token', ...env }, log);
  return { ...tenants[0], stop };
}

/** The same with two tenants behind the one port: `{ acme: { api, store }, globex: { api, store }, stop }`. */
export async function startTwoTenants(config = {}, env = {}, log?) {
  const { tenants, stop } = await startDeployment(config, { ...twoTenants, ...env }, log);
  return { acme: tenants[0], globex: tenants[1], stop };
}

export const twoTenants = {
  CASELINE_TENANTS: 'acme,globex',
  CASELINE_ADMIN_TOKEN_FOR_ACME: 'token-of-acme',
  CASELINE_ADMIN_TOKEN_FOR_GLOBEX: 'token-of-globex',
};

async function startDeployment(config, env, log = serverLog('error')) {
  const { signal } = new AbortController();
  const settings = readTenants({
    CASELINE_RELAY: 'embedded',
    CASELINE_PORT: '0',
    CASELINE_TASK_RETRY_DELAY_MS: '1',
    CASELINE_WORKER_DRAIN_MS: '0',
    ...env,
  });
  const project = projectOf('.', 'the test', config);
  const folder = mkdtempSync(join(tmpdir(), 'caseline-'));
  await copyBlankDatabase(folder);
  const cleanUps = [async () => rmSync(folder, { recursive: true })];
  const defer = (cleanUp) => cleanUps.unshift(cleanUp);
  const sites = await openSites(settings, project, { pathOf: () => folder }, log, { defer });
  for (const site of sites) await setUp(site, signal);
  const serving = await serveTenants(sites, { roles, pools: project.pools, log, signal, isDev: true });
  defer(serving.stop);
  await until(() => serving.tenants.every(({ store }) => store));
  return {
    tenants: serving.tenants.map(({ site, store }) => ({
      api: new Api(serving.url, site.settings.ADMIN_TOKEN),
      store,
    })),
    async stop() {
      for (const cleanUp of cleanUps) await cleanUp();
    },
  };
}
