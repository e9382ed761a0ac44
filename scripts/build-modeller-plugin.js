// Makes a plug-in for Camunda's desktop modeller, which takes a moddle descriptor only from a script.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const folder = 'dist/modeller-plugin';

export function buildModellerPlugin() {
  const descriptor = readFileSync('modeller/caseline-moddle.json', 'utf8');
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, '{ "type": "commonjs" }\n');
  writeFileSync(`${folder}/index.js`, "module.exports = { name: 'Caseline', script: './client.js' };\n");
  writeFileSync(
    `${folder}/client.js`,
    `(window.plugins ??= []).push({ type: 'bpmn.modeler.moddleExtension', plugin: ${descriptor.trim()} });\n`,
  );
}
