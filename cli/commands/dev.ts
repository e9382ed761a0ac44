import { readModelFiles } from '../../sdk/model-files.js';
import { admin } from '../../store/callers.js';
import { deploy } from '../../store/deployments.js';
import { answerRequests } from '../../store/requests.js';
import type { Store } from '../../store/store.js';
import type { DeploymentView } from '../../store/views/shapes.js';
import { pause } from '../../streams/service.js';
import { roles } from '../choices.js';
import type { DataFolder } from '../data-folder.js';
import { type Lifetime, withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { openStore } from '../open-store.js';
import { loadProject, type Project } from '../project.js';
import { describeDeployment, welcome } from '../reports.js';
import { startRoles } from '../roles.js';
import { readSettings } from '../settings/settings.js';
import { setUp } from '../setup/apply.js';
import { dataFolderOf, openSite } from '../site.js';
import { startStack } from '../stack/index.js';

/** Sets up, deploys and serves a project in one process, on servers of its own. */
export async function dev(options: { project: string; stack: 'embedded' | 'kafka' }): Promise<void> {
  const given = readSettings(process.env);
  const project = await loadProject(options.project);
  const data = dataFolderOf(given, project);
  const token = given.ADMIN_TOKEN ?? data.adminToken();

  await withLifetime(async (lifetime) => {
    const { signal, defer, untilStopped } = lifetime;
    const own = { CASELINE_NAMESPACE: given.NAMESPACE, CASELINE_ADMIN_TOKEN: token };
    const stack = options.stack === 'kafka' ? await startOwnStack(data, lifetime) : undefined;
    const settings = readSettings({
      ...process.env,
      CASELINE_RELAY: given.RELAY ?? 'embedded',
      ...own,
      ...stack?.settings,
    });

    const site = await openSite(settings, project, data, terminalLog(settings.LOG_LEVEL));
    defer(() => site.db.close());
    await setUp(site, signal);
    const store = await openStore(site, signal);
    const deployment = await deployModels(store, project);
    const running = await startRoles(site, store, roles, project.pools);
    defer(running.stop);

    if (stack) {
      const lines = Object.entries({ ...stack.settings, ...own, CASELINE_URL: running.url }).map(
        ([name, value]) => `${name}=${value}\n`,
      );
      console.log(`Other processes can join with the settings in ${data.write('stack.env', lines.join(''))}`);
    }
    while (!signal.aborted && (await running.notReady()).length > 0) await pause(100, signal);
    const [example] = deployment?.caseTypes.map(({ type }) => ({ type })) ?? [];
    console.log(welcome({ url: running.url ?? '', token, start: project.config.example ?? example }));
    const failure = await Promise.race([untilStopped(), ...(stack ? [stack.failed] : [])]);
    if (failure) throw failure;
  });
}

async function startOwnStack(data: DataFolder, { signal, defer }: Lifetime) {
  const stack = await startStack({ dataDir: data.pathOf('stack'), onProgress: console.log, signal });
  defer(stack.stop);
  return stack;
}

async function deployModels(store: Store, { folder, models }: Project): Promise<DeploymentView | undefined> {
  const uploads = await readModelFiles(folder, models);
  if (uploads.length === 0) return undefined;
  const [answer] = await answerRequests(store, [await deploy(store, uploads, admin.user)]);
  const deployment = (answer as { reply: DeploymentView }).reply;
  console.log(describeDeployment(deployment));
  return deployment;
}
