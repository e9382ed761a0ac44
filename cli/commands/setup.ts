import type { SetupPart } from '../choices.js';
import { loadProject } from '../project.js';
import { projectTopology } from '../project-topology.js';
import { readSettings } from '../settings/settings.js';
import { setUp } from '../setup/apply.js';
import { printSetup } from '../setup/print.js';
import { projectFor } from '../tenant-project.js';
import { forEachSite } from './each-site.js';

export async function setup(options: { project: string; print?: true | SetupPart }): Promise<void> {
  const project = await loadProject(options.project);
  if (options.print) {
    const settings = readSettings(process.env);
    const only = options.print === true ? undefined : options.print;
    const own = projectFor(settings, project);
    console.log(printSetup(settings, projectTopology(settings.NAMESPACE, own), own, only));
    return;
  }
  const failures: Error[] = [];
  await forEachSite(project, async (site, signal) => {
    const namespace = `Namespace "${site.db.namespace}"`;
    await setUp(site, signal).then(
      () => console.log(`${namespace} is set up.`),
      (cause: Error) => failures.push(new Error(`${namespace} could not be set up. ${cause.message}`, { cause })),
    );
  });
  if (failures.length > 0) throw new AggregateError(failures, failures.map(({ message }) => message).join('\n'));
}
