import { type Element, type Model, readModels } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import { DecisionFiles } from './decision-files.js';
import { keyOf, type ModelVersion, versionOf } from './keys.js';

/** Deployed models, compiled once in each process. A version never changes, so none goes stale. */
export class Models {
  readonly decisionFiles = new DecisionFiles();
  readonly #compiled = new Map<string, Model>();
  readonly #keys = new WeakMap<Model, string>();

  of(db: Queries, version: ModelVersion): Promise<Model> {
    return this.load(db, keyOf(version));
  }

  async load(db: Queries, key: string): Promise<Model> {
    const model = this.#compiled.get(key) ?? (await compile(db, key));
    this.#compiled.set(key, model);
    this.#keys.set(model, key);
    return model;
  }

  async loadAll(db: Queries, keys: Iterable<string>): Promise<void> {
    for (const key of keys) await this.load(db, key);
  }

  // The rest is for code that does no I/O, and knows only the models that have been loaded.

  loaded(key: string): Model {
    return this.#compiled.get(key) as Model;
  }

  elementOf(key: string, elementId: string): Element | undefined {
    return this.#compiled.get(key)?.elements.get(elementId);
  }

  keyOf(model: Model): string | undefined {
    return this.#keys.get(model);
  }
}

async function compile(db: Queries, key: string): Promise<Model> {
  const { type, version } = versionOf(key);
  const [file] = await db.query<{ xml: string; resources: Record<string, string> | null }>(
    `select content as xml, (select jsonb_object_agg(key, resource.content) from jsonb_each_text(resources)
                             join caseline.model_files as resource on resource.digest = value) as resources
     from caseline.case_types join caseline.model_files using (digest) where type = $1 and version = $2`,
    [type, version],
  );
  const findResource = async (name: string) => {
    const text = file?.resources?.[name];
    return text === undefined ? undefined : Buffer.from(text);
  };
  const model = file && (await readModels(file.xml, findResource)).models.find(({ id }) => id === type);
  if (!model) throw new Error(`Version ${version} of case type "${type}" is missing, or this release cannot read it.`);
  return model;
}
