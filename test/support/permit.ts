import { loadProject } from '../../cli/project.js';
import { createClient } from '../../sdk/client/index.js';
import { readDeployment } from '../../sdk/model-files.js';
import { startEmbedded } from './embedded.js';

export const clientOf = ({ url, token }) => createClient({ url, token });

export async function deployPermit(api) {
  const uploads = await readDeployment('examples/permit', ['models']);
  await clientOf(api).deploy({ files: uploads.map(({ name, bytes }) => ({ name, content: bytes })) });
}

/** The example inside the test's process. `more` adds to its config. */
export async function startPermit(more = (_config) => ({}), env = {}) {
  const { config } = await loadProject('examples/permit');
  const started = await startEmbedded(
    { ...config, ...more(config) },
    { CASELINE_SERVICE_PAYMENTS_TOKEN: 'not-a-real-token', ...env },
  );
  await deployPermit(started.api);
  return started;
}
