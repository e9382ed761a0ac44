import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import type { Project } from '../project.js';
import { readSharedSettings } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { dataFolderOf, openSites, type Site } from '../site.js';

/** For a command that goes to the servers themselves: one tenant after another, until it is interrupted. */
export function forEachSite(project: Project, work: (site: Site, signal: AbortSignal) => Promise<void>): Promise<void> {
  const shared = readSharedSettings(process.env);
  const tenants = readTenants(process.env);
  return withLifetime(async ({ signal, defer }) => {
    const log = terminalLog(shared.LOG_LEVEL);
    for (const site of await openSites(tenants, project, dataFolderOf(shared, project), log, { defer })) {
      signal.throwIfAborted();
      await work(site, signal);
    }
  });
}
