import { pause } from '../../streams/service.js';
import { roles } from '../choices.js';
import type { Lifetime } from '../lifetime.js';
import { maskOutput, terminalLog } from '../log.js';
import { openStore } from '../open-store.js';
import type { Project } from '../project.js';
import { standInsFor } from '../settings/services.js';
import { type Environment, readSharedSettings, type Settings, variableFor } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { setUp } from '../setup/apply.js';
import { dataFolderOf, openSites } from '../site.js';
import { startTelemetry } from '../telemetry/start.js';
import { serveTenants } from '../tenants.js';
import { shellWord } from '../terminal.js';
import { deployProject, orReport } from './deploy-project.js';
import type { Turn } from './dev.types.js';
import { consoleLinkOf, welcome } from './welcome.js';

/** Sets up, deploys and serves until the lifetime ends. Returns once a case can run. */
export async function serveProject(
  project: Project,
  turn: Turn,
  lifetime: Lifetime,
): Promise<{ url: string; redeploy(): Promise<void> }> {
  const { signal, defer } = lifetime;
  const given = readSharedSettings(process.env);
  const data = dataFolderOf(given, project);
  const tokens = new Map(
    readTenants(process.env).map(({ NAMESPACE, ADMIN_TOKEN }) => [
      NAMESPACE,
      ADMIN_TOKEN ?? data.adminToken(NAMESPACE),
    ]),
  );
  const own = { ...settingsToJoin(given, tokens), CASELINE_AUDIT_STORE: `${given.AUDIT_STORE ?? true}` };
  const standIns = standInsFor(process.env, project.services);
  const tenants = readTenants({
    ...process.env,
    ...standIns,
    CASELINE_RELAY: given.RELAY ?? 'embedded',
    ...(turn.url && given.PORT === 0 && { CASELINE_PORT: new URL(turn.url).port }),
    ...own,
    ...turn.stack,
  });

  maskOutput();
  const log = terminalLog(given.LOG_LEVEL);
  await startTelemetry(log, lifetime);
  const sites = await openSites(tenants, project, data, log, lifetime);
  for (const site of sites) await setUp(site, signal);
  const stores = await Promise.all(sites.map((site) => openStore(site, signal)));
  const deploy = () => deployProject(stores, project);
  // On a reload the versions before it go on running, so a faulty model is no reason to stop.
  const deployment = await (turn.url ? orReport(deploy) : deploy());
  const { url = '', ...running } = await serveTenants(sites, { roles, pools: project.pools, log, signal, isDev: true });
  defer(running.stop);
  for (const tenant of running.tenants) {
    while (!signal.aborted && (await tenant.monitor.readiness('pipeline')).length > 0) await pause(100, signal);
  }

  const served = { url, redeploy: async () => void (await orReport(deploy)) };
  // Written on a reload too, which may have brought another service.
  const envFile =
    turn.stack && data.write('stack.env', envFileOf({ ...turn.stack, ...own, ...standIns, CASELINE_URL: url }));
  if (turn.url) return served;
  if (envFile) console.log(`Other processes can join, after: set -a; . ${shellWord(envFile)}; set +a`);
  console.log(welcome({ url, tokens, example: project.config.example, caseType: deployment?.caseTypes[0]?.type }));
  if (turn.open && process.stdout.isTTY) {
    // The link is printed too, so a machine without a browser is no failure.
    void import('open').then((open) => open.default(consoleLinkOf(url, tokens))).catch(() => {});
  }
  return served;
}

const envFileOf = (settings: Environment): string =>
  Object.entries(settings)
    .map(([name, value = '']) => `${name}=${shellWord(value)}\n`)
    .join('');

/** `tokens` are by namespace. */
function settingsToJoin({ TENANTS, NAMESPACE }: Settings, tokens: Map<string, string>) {
  if (!TENANTS) return { CASELINE_NAMESPACE: NAMESPACE, CASELINE_ADMIN_TOKEN: tokens.get(NAMESPACE) };
  const own = [...tokens].map(([namespace, token]) => [variableFor('ADMIN_TOKEN', namespace), token] as const);
  return { CASELINE_TENANTS: [...tokens.keys()].join(','), ...Object.fromEntries(own) };
}
