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
    const locate = resourceLocatorOf(resolve(base, model.name));
    for (const resource of resourcesOf(model)) {
      const path = await locate(resource);
      const bytes = await readIfThere(path);
      if (bytes) resources.set(path, { name: nameOf(base, path), bytes });
    }
  }
  return [...models, ...resources.values()];
}

/**
 * Tells where a model's resource is, or would be. A form may also be in any file in or below the model's folder that has
 * its name or id.
 */
export function resourceLocatorOf(modelPath: string): (name: string) => Promise<string> {
  const folder = dirname(modelPath);
  let forms: Promise<NamedFile[]> | undefined;
  return async (name) => {
    const path = resolve(folder, name);
    if (existsSync(path) || !FORM_FILE.test(name)) return path;
    forms ??= readFormsIn(folder);
    return (await forms).find((form) => isFormCalled(name, form))?.name ?? path;
  };
}

export function resourceFinderOf(modelPath: string): (name: string) => Promise<Uint8Array | undefined> {
  const locate = resourceLocatorOf(modelPath);
  return async (name) => readIfThere(await locate(name));
}

async function readFormsIn(folder: string): Promise<NamedFile[]> {
  const forms: NamedFile[] = [];
  for (const file of await findFiles([folder], FORM_FILE)) {
    const bytes = await readIfThere(file);
    if (bytes) forms.push({ name: resolve(file), bytes });
  }
  return forms;
}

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
