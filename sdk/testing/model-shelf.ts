import { resolve } from 'node:path';
import { type Model, readModelFile } from '../../engine/index.js';
import { readModelFiles, resourceFinderOf } from '../model-files.js';

const FAULTS_SHOWN = 10;

/** Compiles each file once, however many scenarios name it. */
export class ModelShelf {
  readonly #files = new Map<string, Awaited<ReturnType<typeof readModelFile>>>();

  /** By the id of the process. Throws if a deployment of these files would be refused. */
  async load(folder: string, paths: string[]): Promise<Map<string, Model>> {
    const models = new Map<string, Model>();
    for (const { name, bytes } of await readModelFiles(folder, paths)) {
      const path = resolve(folder, name);
      const file = this.#files.get(path) ?? (await readModelFile(bytes, resourceFinderOf(path)));
      this.#files.set(path, file);
      const faults = file.errors.map(({ message, fix }) => `${name}: ${message} ${fix}`);
      if (faults.length > FAULTS_SHOWN) faults.splice(FAULTS_SHOWN, faults.length, '"caseline check" lists the rest.');
      if (faults.length > 0) throw new Error(faults.join('\n'));
      for (const model of file.models) {
        if (models.has(model.id)) {
          throw new Error(`${name}: Process "${model.id}" is also defined in another file. Leave one of them out.`);
        }
        models.set(model.id, model);
      }
    }
    if (models.size > 0) return models;
    throw new Error('There is no model to test. Name BPMN files, or folders of them, in "models".');
  }
}
