import { resolve } from 'node:path';
import { type Decision, type Model, type ModelSet, readModelFile } from '../../engine/index.js';
import { readModelFiles, resourceFinderOf } from '../model-files.js';

const FAULTS_SHOWN = 10;

/** Compiles each file once, however many scenarios name it. */
export class ModelShelf {
  readonly #files = new Map<string, Awaited<ReturnType<typeof readModelFile>>>();

  /** Throws if a deployment of these files would be refused. */
  async load(folder: string, paths: string[]): Promise<ModelSet> {
    const models = new Map<string, Model>();
    const decisions = new Map<string, Decision>();
    for (const { name, bytes } of await readModelFiles(folder, paths)) {
      const path = resolve(folder, name);
      const file = this.#files.get(path) ?? (await readModelFile(bytes, resourceFinderOf(path)));
      this.#files.set(path, file);
      const faults = file.errors.map(({ message, fix }) => `${name}: ${message} ${fix}`);
      if (faults.length > FAULTS_SHOWN) faults.splice(FAULTS_SHOWN, faults.length, '"caseline check" lists the rest.');
      if (faults.length > 0) throw new Error(faults.join('\n'));
      addEach(models, file.models, `${name}: Process`);
      addEach(decisions, file.decisions, `${name}: Decision`);
    }
    if (models.size + decisions.size > 0) return { models, decisions };
    throw new Error('There is no model to test. Name BPMN or DMN files, or folders of them, in "models".');
  }
}

function addEach<Item extends { id: string }>(known: Map<string, Item>, items: Item[], what: string): void {
  for (const item of items) {
    if (known.has(item.id))
      throw new Error(`${what} "${item.id}" is also defined in another file. Leave one of them out.`);
    known.set(item.id, item);
  }
}
