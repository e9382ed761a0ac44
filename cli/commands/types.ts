import { relative } from 'node:path';
import { configFileIn, typesFileIn } from '../config-file.js';
import { loadProject } from '../project.js';
import { holds, renew, typesOfProject } from '../types/generate.js';
import { UsageError } from '../usage-error.js';

export async function types(options: { project: string; check?: true }): Promise<void> {
  if (!configFileIn(options.project)) {
    throw new UsageError(
      `There is no caseline.config.ts in ${options.project}. Check --project, or run "caseline init".`,
    );
  }
  const project = await loadProject(options.project);
  const file = relative('.', typesFileIn(project.folder));
  const wanted = await typesOfProject(project);
  if (options.check && !holds(file, wanted)) {
    throw new UsageError(`${file} does not match the models and contracts. Run "caseline types", and commit it.`);
  }
  console.log(renew(file, wanted) ? `Wrote ${file}` : `${file} is up to date.`);
}
