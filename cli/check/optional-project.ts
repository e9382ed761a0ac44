import { configFileIn } from '../config-file.js';
import type { Project } from '../project.js';
import { UsageError } from '../usage-error.js';

/** Loading a config takes a compiler and a validator, which those who have none should not wait for. */
export async function loadProjectIfAny(folder: string): Promise<Project | undefined> {
  if (configFileIn(folder)) {
    return (await import('../project.js')).loadProject(folder);
  }
  if (folder !== '.') throw new UsageError(`There is no caseline.config.ts in ${folder}. Check --project.`);
  return undefined;
}
