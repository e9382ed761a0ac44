import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { readDeployment } from '../../sdk/model-files.js';
import { deploy } from '../../store/deployments/deploy.js';
import { answerRequests } from '../../store/requests.js';
import { admin } from '../../store/rights/callers.js';
import type { DeploymentView } from '../../store/shapes/deployments.js';
import type { Store } from '../../store/store.js';
import { typesFileIn } from '../config-file.js';
import type { Project } from '../project.js';
import { describeDeployment, describeError } from '../reports.js';
import { renew, typesOfProject } from '../types/generate.js';

/** Deploys the project's models to each tenant. If it has generated types, they follow. */
export async function deployProject(stores: Store[], project: Project): Promise<DeploymentView | undefined> {
  const uploads = await readDeployment(project.folder, project.models);
  if (uploads.length === 0) return undefined;
  let deployment: DeploymentView | undefined;
  for (const store of stores) {
    const [answer] = await answerRequests(store, [await deploy(store, uploads, admin.user)]);
    deployment = (answer as { reply: DeploymentView }).reply;
    console.log(`${stores.length > 1 ? `Tenant ${store.db.namespace}\n` : ''}${describeDeployment(deployment)}`);
  }
  const file = typesFileIn(project.folder);
  if (existsSync(file) && renew(file, await typesOfProject(project))) console.log(`Renewed ${basename(file)}`);
  return deployment;
}

export const orReport = <Result>(work: () => Promise<Result>): Promise<Result | undefined> =>
  work().catch((error: Error) => void console.error(describeError(error)));
