import { roles } from '../choices.js';
import { withLifetime } from '../lifetime.js';
import { maskOutput, serverLog } from '../log.js';
import { checkCalls, checkRights, readProject } from '../project.js';
import { readSharedSettings, type Settings, variableFor } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { dataFolderOf, openSites } from '../site.js';
import { startTelemetry } from '../telemetry/start.js';
import { serveTenants } from '../tenants.js';
import { UsageError } from '../usage-error.js';

export async function serve(options: { project: string; roles?: string[]; pools?: string[] }): Promise<void> {
  const settings = readSharedSettings(process.env);
  const tenants = readTenants(process.env);
  const project = await readProject(options.project);
  const taken = choose('--roles', options.roles, roles);
  const pools = choose('--pools', options.pools, project.pools);
  await checkRights(project);
  if (taken.includes('worker')) await checkCalls(project);
  if (taken.includes('api')) tenants.forEach(demandWayIn);

  await withLifetime(async ({ signal, defer, untilStopped }) => {
    maskOutput();
    const log = serverLog(settings.LOG_LEVEL);
    await startTelemetry(log, { defer });
    const sites = await openSites(tenants, project, dataFolderOf(settings, project), log, { defer });
    const { url, stop } = await serveTenants(sites, { roles: taken, pools, log, signal });
    defer(stop);
    log.info({ url, namespaces: tenants.map(({ NAMESPACE }) => NAMESPACE), roles: taken }, 'Started.');
    await untilStopped();
    log.info('Stopping.');
  });
}

function demandWayIn({ ADMIN_TOKEN, OIDC_ISSUER, NAMESPACE, TENANTS }: Settings): void {
  if (ADMIN_TOKEN || OIDC_ISSUER) return;
  const variable = TENANTS ? variableFor('ADMIN_TOKEN', NAMESPACE) : 'CASELINE_ADMIN_TOKEN';
  throw new UsageError(`Set ${variable} to a long random token, or CASELINE_OIDC_ISSUER: else nobody can sign in.`);
}

/** No list means all. */
function choose<Choice extends string>(
  flag: string,
  list: string[] | undefined,
  choices: readonly Choice[],
): readonly Choice[] {
  const chosen = (list as Choice[] | undefined) ?? choices;
  const stray = chosen.find((each) => !choices.includes(each));
  if (stray !== undefined) throw new UsageError(`${flag} has no "${stray}". Choose from ${choices.join(', ')}.`);
  return chosen;
}
