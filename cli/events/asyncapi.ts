import { asyncApiOf } from '../../schemas/asyncapi.js';
import { boundTopicsOf } from '../bound-topics.js';
import { readProject } from '../project.js';
import { projectTopology } from '../project-topology.js';
import { readSettings } from '../settings/settings.js';
import { projectFor } from '../tenant-project.js';
import { printJson } from '../terminal.js';

export async function printAsyncApi(options: { project: string }): Promise<void> {
  const settings = readSettings(process.env);
  const { NAMESPACE } = settings;
  const project = projectFor(settings, await readProject(options.project));
  printJson(asyncApiOf(NAMESPACE, projectTopology(NAMESPACE, project), boundTopicsOf(project)));
}
