import { asyncApiOf } from '../../schemas/asyncapi.js';
import { boundTopicsOf } from '../bound-topics.js';
import { printJson } from '../client.js';
import { loadProject } from '../project.js';
import { projectTopology } from '../project-topology.js';
import { readSettings } from '../settings/settings.js';

export async function printAsyncApi(options: { project: string }): Promise<void> {
  const { NAMESPACE } = readSettings(process.env);
  const project = await loadProject(options.project);
  printJson(asyncApiOf(NAMESPACE, projectTopology(NAMESPACE, project), boundTopicsOf(project)));
}
