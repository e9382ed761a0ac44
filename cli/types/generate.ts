import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Model } from '../../engine/index.js';
import type { Contract } from '../../sdk/services/contracts/contract.js';
import { ModelShelf } from '../../sdk/testing/model-shelf.js';
import { contractsOf } from '../contracts.js';
import type { Project } from '../project.js';
import { modelTypes } from './model-types.js';
import { serviceTypes } from './service-types.js';
import { block, Identifiers } from './syntax.js';

export async function typesOfProject(project: Project): Promise<string> {
  const { models } = await new ModelShelf().load(project.folder, project.models);
  return typesOf([...models.values()], await contractsOf(project));
}

function typesOf(models: Model[], contracts: Map<string, Contract>): string {
  const identifiers = new Identifiers(['Json', 'Variables', 'Register', 'Partial', 'Omit', 'Record']);
  const sorted = models.toSorted((one, other) => (one.id < other.id ? -1 : 1));
  const parts = [modelTypes(sorted, identifiers), serviceTypes(contracts, identifiers)];
  const declarations = parts.flatMap((part) => part.declarations);
  const members = parts.flatMap((part) => part.members);
  const body = [...declarations, `declare module 'caseline' ${block([`interface Register ${block(members)}`])}`];
  const imported = ['Json', 'Variables'].filter((name) => body.some((text) => new RegExp(`\\b${name}\\b`).test(text)));
  return `${[
    '// Made by "caseline types" from the models, dossier schemas and service contracts. Commit it, and do not edit it.',
    `import type ${block(imported.length > 0 ? [imported.join(', ')] : [])} from 'caseline';`,
    ...body,
  ].join('\n\n')}\n`;
}

/** Git may check the file out with either kind of line end. */
export const holds = (file: string, types: string): boolean =>
  existsSync(file) && readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === types;

/** Leaves a file that is up to date alone, and says whether it wrote. */
export function renew(file: string, types: string): boolean {
  if (holds(file, types)) return false;
  writeFileSync(file, types);
  return true;
}
