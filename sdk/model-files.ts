import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import {
  decodeXml,
  FORM_FILE,
  isFormCalled,
  RESOURCE_FILE,
  resourcesNamedIn,
  UnreadableFile,
} from '../engine/index.js';
import { findFiles } from './find-files.js';

export const MODEL_FILE = /\.(bpmn(20\.xml)?|dmn(11\.xml)?)$/i;

interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

/** The given files, and the BPMN and DMN files in and below the given folders. */
export async function readModelFiles(base: string, paths: string[]): Promise<NamedFile[]> {
  const models = [];
  for (const file of await findFiles(
    paths.map((path) => resolve(base, path)),
    MODEL_FILE,
  )) {
    if (!existsSync(file)) throw new Error(`There is no model or folder ${file}.`);
    // A folder with no models is no fault. One that cannot be listed throws here.
    if (!(await stat(file)).isFile()) await readdir(file);
    // A resource comes with the model that names it.
    else if (!RESOURCE_FILE.test(file)) models.push({ name: nameOf(base, file), bytes: await readFile(file) });
  }
  return models;
}

/** The same, and the resources that they name. One that is missing is left for the deployment to refuse. */
export async function readDeployment(base: string, paths: string[]): Promise<NamedFile[]> {
  const models = await readModelFiles(base, paths);
  const resources = new Map<string, NamedFile>();
  for (const model of models) {
    for (const resource of resourcesOf(model)) {
      const path = await resourcePath(resolve(base, model.name), resource);
      const bytes = await readIfThere(path);
      if (bytes) resources.set(path, { name: nameOf(base, path), bytes });
    }
  }
  return [...models, ...resources.values()];
}

/** Where a resource is, or would be. A form may also be in any file in or below the model's folder that has its name or id. */
export async function resourcePath(modelPath: string, name: string): Promise<string> {
  const path = resolve(dirname(modelPath), name);
  if (existsSync(path) || !FORM_FILE.test(name)) return path;
  for (const other of await findFiles([dirname(modelPath)], FORM_FILE)) {
    const bytes = await readIfThere(other);
    if (bytes && isFormCalled(name, { name: other, bytes })) return resolve(other);
  }
  return path;
}

export const resourceFinderOf =
  (modelPath: string) =>
  async (name: string): Promise<Uint8Array | undefined> =>
    readIfThere(await resourcePath(modelPath, name));

async function readIfThere(path: string): Promise<Uint8Array | undefined> {
  return existsSync(path) && (await stat(path)).isFile() ? readFile(path) : undefined;
}

const nameOf = (base: string, file: string): string => relative(base, file).replaceAll(sep, '/');

function resourcesOf({ bytes }: NamedFile): string[] {
  try {
    return resourcesNamedIn(decodeXml(bytes));
  } catch (error) {
    if (error instanceof UnreadableFile) return [];
    throw error;
  }
}
