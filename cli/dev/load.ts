import { readModelFiles } from '../../sdk/model-files.js';
import { loadProject, type Project } from '../project.js';

/** `dev` deploys the models, so a path that leads nowhere is refused before any server has started. */
export async function loadForDev(folder: string): Promise<Project> {
  const project = await loadProject(folder);
  await readModelFiles(project.folder, project.models);
  return project;
}
