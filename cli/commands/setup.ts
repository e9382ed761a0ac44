import type { SetupPart } from '../choices.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { loadProject } from '../project.js';
import { projectTopology } from '../project-topology.js';
import { readSettings, readSharedSettings } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { setUp } from '../setup/apply.js';
import { printSetup } from '../setup/print.js';
import { dataFolderOf, openSites } from '../site.js';
import { projectFor } from '../tenant-project.js';

export async function setup(options: { project: string; print?: true | SetupPart }): Promise<void> {
  const project = await loadProject(options.project);
  if (options.print) {
    const settings = readSettings(process.env);
    const only = options.print === true ? undefined : options.print;
    const own = projectFor(settings, project);
    console.log(printSetup(settings, projectTopology(settings.NAMESPACE, own), own, only));
    return;
  }
  const shared = readSharedSettings(process.env);
  const tenants = readTenants(process.env);
  await withLifetime(async ({ signal, defer }) => {
    const log = terminalLog(shared.LOG_LEVEL);
    const failures: Error[] = [];
    for (const site of await openSites(tenants, project, dataFolderOf(shared, project), log, { defer })) {
      const namespace = `Namespace "${site.db.namespace}"`;
      if (signal.aborted) throw signal.reason;
      await setUp(site, signal).then(
        () => console.log(`${namespace} is set up.`),
        (cause: Error) => failures.push(new Error(`${namespace} could not be set up. ${cause.message}`, { cause })),
      );
    }
    if (failures.length > 0) throw new AggregateError(failures, failures.map(({ message }) => message).join('\n'));
  });
}
