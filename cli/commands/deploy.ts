import { readDeployment } from '../../sdk/model-files.js';
import { api } from '../client.js';
import { describeDeployment } from '../reports.js';
import { UsageError } from '../usage-error.js';

export async function deploy(paths: string[]): Promise<void> {
  const uploads = await readDeployment(process.cwd(), paths);
  if (uploads.length === 0) throw new UsageError(`There is no .bpmn or .dmn file in ${paths.join(', ')}.`);
  const files = uploads.map(({ name, bytes }) => ({ name, content: bytes }));
  console.log(describeDeployment(await api().deploy({ files })));
}
