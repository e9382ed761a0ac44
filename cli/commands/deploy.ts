import { readDeployment } from '../../sdk/model-files.js';
import type { DeploymentView } from '../../store/views/shapes.js';
import { callApi } from '../client.js';
import { describeDeployment } from '../reports.js';
import { UsageError } from '../usage-error.js';

export async function deploy(paths: string[]): Promise<void> {
  const uploads = await readDeployment(process.cwd(), paths);
  if (uploads.length === 0) throw new UsageError(`There is no .bpmn file in ${paths.join(', ')}.`);
  const form = new FormData();
  for (const { name, bytes } of uploads) form.append('file', new Blob([bytes]), name);
  console.log(describeDeployment(await callApi<DeploymentView>('POST', '/v1/deployments', form)));
}
