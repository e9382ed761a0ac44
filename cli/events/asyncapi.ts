import { asyncApiOf } from '../../schemas/asyncapi.js';
import { topologyOf } from '../../schemas/topics.js';
import { printJson } from '../client.js';
import { loadProject } from '../project.js';
import { readSettings } from '../settings/settings.js';

export async function printAsyncApi(options: { project: string }): Promise<void> {
  const { NAMESPACE } = readSettings(process.env);
  const { pools } = await loadProject(options.project);
  printJson(asyncApiOf(NAMESPACE, topologyOf(NAMESPACE, pools)));
}
