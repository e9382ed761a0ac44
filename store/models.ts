import { type Model, readModels } from '../engine/index.js';
import type { Queries, Transaction } from './database/database.js';

export interface ModelVersion {
  type: string;
  version: number;
}

/** Deployed models, compiled once in each process. A version never changes, so nothing here goes stale. */
export class Models {
  readonly #compiled = new Map<string, Model>();
  readonly #latestIn = new WeakMap<Transaction, Map<string, number | null>>();

  async get(db: Queries, { type, version }: ModelVersion): Promise<Model> {
    const key = `${version} ${type}`;
    const model = this.#compiled.get(key) ?? (await compile(db, { type, version }));
    this.#compiled.set(key, model);
    return model;
  }

  /** Asked once in each transaction, so that a start never misses a deployment that was acknowledged before it. */
  async latestVersion(tx: Transaction, type: string): Promise<number | null> {
    const known = this.#latestIn.get(tx) ?? new Map<string, number | null>();
    this.#latestIn.set(tx, known);
    if (!known.has(type)) {
      const [row] = await tx.query<{ version: number | null }>(
        'select max(version) as version from caseline.case_types where type = $1',
        [type],
      );
      known.set(type, row?.version ?? null);
    }
    return known.get(type) ?? null;
  }
}

async function compile(db: Queries, { type, version }: ModelVersion): Promise<Model> {
  const [file] = await db.query<{ xml: string }>(
    `select xml from caseline.case_types join caseline.model_files using (digest) where type = $1 and version = $2`,
    [type, version],
  );
  const model = file && (await readModels(file.xml)).models.find(({ id }) => id === type);
  if (!model) throw new Error(`Version ${version} of case type "${type}" is missing, or this release cannot read it.`);
  return model;
}
