import { relative, resolve } from 'node:path';
import { typesFileIn } from '../config-file.js';
import { addToManifest } from '../init/manifest.js';
import { copyTemplate } from '../init/template.js';
import { loadProject } from '../project.js';
import { shellWord } from '../terminal.js';
import { renew, typesOfProject } from '../types/generate.js';

export async function init(path: string): Promise<void> {
  const folder = resolve(path);
  const writeManifest = addToManifest(folder);
  copyTemplate(folder);
  writeManifest();
  renew(typesFileIn(folder), await typesOfProject(await loadProject(folder)));

  const way = relative('.', folder);
  const steps = [
    ...(way ? [`cd ${shellWord(way)}`] : []),
    'npm install',
    'npx vitest run    # the test, in memory',
    'npx caseline dev  # the server and its console; reloads when you save',
  ];
  console.log(
    `Made a project in ${folder}. Its README.md says what each file is for. Next:\n\n  ${steps.join('\n  ')}\n`,
  );
}
