import { resolve } from 'node:path';
import Type from 'typebox';
import { readModelFile } from '../../engine/index.js';
import type { Config } from '../../sdk/index.js';
import { readModelFiles, resourceFinderOf } from '../../sdk/model-files.js';
import { didYouMean } from '../../sdk/nearest-name.js';
import { Role } from '../../store/rights/callers.js';
import { caseRights, isCaseRight } from '../../store/rights/rights.js';
import { exactly } from './shapes.js';

// A grant that is misspelt would leave its case type with the usual rights, which are wider. So nothing is passed over.

const Names = Type.Optional(Type.Array(Type.String({ minLength: 1 })));

export const GranteesShape = Type.Object({ roles: Names, groups: Names, users: Names }, exactly);

const processId = /[<:]process\s(?:[^<>]*?\s)?id\s*=\s*["']([^"'<>]+)/g;

const unknown = (what: string, name: string, known: readonly string[]): string =>
  `names the ${what} "${name}", and there is none.${didYouMean(name, known) || ` Choose from ${known.join(', ')}.`}`;

/** Completes "rights.<type> …". */
export function faultOfGrant(right: string, roles: readonly string[] = []): string | undefined {
  if (!isCaseRight(right)) return unknown('right', right, Object.keys(caseRights));
  const known = [...Role.enum, 'outsider'];
  const stray = roles.find((role) => !known.includes(role));
  if (stray !== undefined) return unknown('role', stray, known);
  if (right === 'start' || !roles.includes('outsider')) return undefined;
  return `grants "${right}" to outsiders, who can be granted only "start". They see the cases whose people name them.`;
}

/** Completes "rights …". */
export async function faultOfGrantedTypes(folder: string, { rights = {}, models = [] }: Config) {
  if (Object.keys(rights).length === 0) return undefined;
  const known: string[] = [];
  for (const { name, bytes } of await readModelFiles(folder, models)) {
    const { xml, models, errors } = await readModelFile(bytes, resourceFinderOf(resolve(folder, name)));
    known.push(...models.map(({ id }) => id));
    // A file with errors gives no models. To tell of those is for `check` and the deployment, which must get that far.
    if (errors.length > 0) known.push(...[...xml.matchAll(processId)].map(([, id = '']) => id));
  }
  const stray = Object.keys(rights).find((type) => !known.includes(type));
  if (stray === undefined) return undefined;
  const fix = didYouMean(stray, known) || ' Add its file to "models".';
  return `names the case type "${stray}", which none of the project's models has.${fix}`;
}
