import { roles } from '../choices.js';
import { withLifetime } from '../lifetime.js';
import { serverLog } from '../log.js';
import { openStore } from '../open-store.js';
import { loadProject } from '../project.js';
import { startRoles } from '../roles.js';
import { demand, readSettings } from '../settings/settings.js';
import { dataFolderOf, openSite } from '../site.js';
import { UsageError } from '../usage-error.js';

export async function serve(options: { project: string; roles?: string; pools?: string }): Promise<void> {
  const settings = readSettings(process.env);
  const project = await loadProject(options.project);
  const taken = choose('--roles', options.roles, roles);
  const pools = choose('--pools', options.pools, project.pools);
  if (taken.includes('api'))
    demand(settings, ['ADMIN_TOKEN'], 'callers of the API sign in with it. Choose a long random one.');

  await withLifetime(async ({ signal, defer, untilStopped }) => {
    const log = serverLog(settings.LOG_LEVEL);
    const site = await openSite(settings, project, dataFolderOf(settings, project), log);
    defer(() => site.db.close());
    const running = await startRoles(site, await openStore(site, signal), taken, pools);
    defer(running.stop);
    log.info({ url: running.url, namespace: settings.NAMESPACE, roles: taken }, 'Started.');
    await untilStopped();
    log.info('Stopping.');
  });
}

/** Reads a list such as "api,worker". No list means all. */
function choose<Choice extends string>(
  flag: string,
  list: string | undefined,
  choices: readonly Choice[],
): readonly Choice[] {
  const chosen = list?.split(',').map((each) => each.trim() as Choice) ?? choices;
  const stray = chosen.find((each) => !choices.includes(each));
  if (stray !== undefined) throw new UsageError(`${flag} has no "${stray}". Choose from ${choices.join(', ')}.`);
  return chosen;
}
