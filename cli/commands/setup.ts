import type { SetupPart } from '../choices.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { loadProject } from '../project.js';
import { projectTopology } from '../project-topology.js';
import { readSettings } from '../settings/settings.js';
import { setUp } from '../setup/apply.js';
import { printSetup } from '../setup/print.js';
import { dataFolderOf, openSite } from '../site.js';

export async function setup(options: { project: string; print?: true | SetupPart }): Promise<void> {
  const settings = readSettings(process.env);
  const project = await loadProject(options.project);
  if (options.print) {
    const only = options.print === true ? undefined : options.print;
    console.log(printSetup(settings, projectTopology(settings.NAMESPACE, project), project, only));
    return;
  }
  await withLifetime(async ({ signal, defer }) => {
    const site = await openSite(settings, project, dataFolderOf(settings, project), terminalLog(settings.LOG_LEVEL));
    defer(() => site.db.close());
    await setUp(site, signal);
    console.log(`Namespace "${settings.NAMESPACE}" is set up.`);
  });
}
