import open from 'open';
import { readDeployment } from '../../sdk/model-files.js';
import { admin } from '../../store/callers.js';
import { deploy } from '../../store/deployments.js';
import { answerRequests } from '../../store/requests.js';
import type { Store } from '../../store/store.js';
import type { DeploymentView } from '../../store/views/shapes.js';
import { pause } from '../../streams/service.js';
import { roles } from '../choices.js';
import type { DataFolder } from '../data-folder.js';
import { type Lifetime, withLifetime } from '../lifetime.js';
import { maskOutput, terminalLog } from '../log.js';
import { openStore } from '../open-store.js';
import { loadProject, type Project } from '../project.js';
import { consoleLinkOf, describeDeployment, welcome } from '../reports.js';
import { standInsFor } from '../settings/credentials.js';
import { readSharedSettings, type Settings, variableFor } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { setUp } from '../setup/apply.js';
import { dataFolderOf, openSites } from '../site.js';
import { startStack } from '../stack/index.js';
import { startTelemetry } from '../telemetry/start.js';
import { serveTenants } from '../tenants.js';

/** Sets up, deploys and serves a project in one process, on servers of its own. */
export async function dev(options: { project: string; stack: 'embedded' | 'kafka'; open?: boolean }): Promise<void> {
  const given = readSharedSettings(process.env);
  const project = await loadProject(options.project);
  const data = dataFolderOf(given, project);
  const chosen = readTenants(process.env);
  const tokens = new Map(
    chosen.map(({ NAMESPACE, ADMIN_TOKEN }) => [NAMESPACE, ADMIN_TOKEN ?? data.adminToken(NAMESPACE)]),
  );

  await withLifetime(async (lifetime) => {
    const { signal, defer, untilStopped } = lifetime;
    const own = { ...settingsToJoin(given, tokens), CASELINE_AUDIT_STORE: `${given.AUDIT_STORE ?? true}` };
    const stack = options.stack === 'kafka' ? await startOwnStack(given, data, lifetime) : undefined;
    const tenants = readTenants({
      ...process.env,
      ...standInsFor(process.env, project.services),
      CASELINE_RELAY: given.RELAY ?? 'embedded',
      ...own,
      ...stack?.settings,
    });

    maskOutput();
    const log = terminalLog(given.LOG_LEVEL);
    await startTelemetry(log, lifetime);
    const sites = await openSites(tenants, project, data, log, lifetime);
    let deployment: DeploymentView | undefined;
    for (const site of sites) {
      if (sites.length > 1) console.log(`Tenant ${site.db.namespace}`);
      await setUp(site, signal);
      deployment = await deployModels(await openStore(site, signal), project);
    }
    const running = await serveTenants(sites, { roles, pools: project.pools, log, signal, isDev: true });
    defer(running.stop);

    if (stack) {
      const lines = Object.entries({ ...stack.settings, ...own, CASELINE_URL: running.url }).map(
        ([name, value]) => `${name}=${value}\n`,
      );
      console.log(`Other processes can join with the settings in ${data.write('stack.env', lines.join(''))}`);
    }
    for (const tenant of running.tenants) {
      while (!signal.aborted && (await tenant.monitor.readiness('pipeline')).length > 0) await pause(100, signal);
    }
    const [example] = deployment?.caseTypes.map(({ type }) => ({ type })) ?? [];
    console.log(welcome({ url: running.url ?? '', tokens, start: project.config.example ?? example }));
    // The link is printed too, so a machine without a browser is no failure.
    if (options.open && process.stdout.isTTY) void open(consoleLinkOf(running.url ?? '', tokens)).catch(() => {});
    const failure = await Promise.race([untilStopped(), ...(stack ? [stack.failed] : [])]);
    if (failure) throw failure;
  });
}

/** `tokens` are by namespace. */
function settingsToJoin({ TENANTS, NAMESPACE }: Settings, tokens: Map<string, string>) {
  if (!TENANTS) return { CASELINE_NAMESPACE: NAMESPACE, CASELINE_ADMIN_TOKEN: tokens.get(NAMESPACE) };
  const own = [...tokens].map(([namespace, token]) => [variableFor('ADMIN_TOKEN', namespace), token] as const);
  return { CASELINE_TENANTS: [...tokens.keys()].join(','), ...Object.fromEntries(own) };
}

async function startOwnStack({ RELAY }: Settings, data: DataFolder, { signal, defer }: Lifetime) {
  const stack = await startStack({ dataDir: data.pathOf('stack'), onProgress: console.log, signal });
  defer(stack.stop);
  return RELAY === 'poller' ? { ...stack, settings: { ...stack.settings, CASELINE_RELAY: RELAY } } : stack;
}

async function deployModels(store: Store, { folder, models }: Project): Promise<DeploymentView | undefined> {
  const uploads = await readDeployment(folder, models);
  if (uploads.length === 0) return undefined;
  const [answer] = await answerRequests(store, [await deploy(store, uploads, admin.user)]);
  const deployment = (answer as { reply: DeploymentView }).reply;
  console.log(describeDeployment(deployment));
  return deployment;
}
