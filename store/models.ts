import {
  type Catalog,
  type Element,
  type Model,
  type NamedStart,
  type ProcessRef,
  readModels,
} from '../engine/index.js';
import type { Queries, Transaction } from './database/database.js';

export interface ModelVersion {
  type: string;
  version: number;
}

interface Deployed extends ModelVersion {
  versionTag: string | null;
  deploymentId: string;
  starts: NamedStart[];
}

export type DeployedStart = NamedStart & { type: string };

/** All that is deployed at one moment, newest first, and what each model can come to call then. */
interface Deployments {
  rows: Deployed[];
  reach: Map<Model, Set<Model>>;
  starts?: DeployedStart[];
}

/** A case's model, with every other that it may call, ready for an engine that does no I/O. */
export interface CaseModels {
  model: Model;
  all: ReadonlySet<Model>;
  catalog: Catalog;
}

export const keyOf = ({ type, version }: ModelVersion): string => `${version} ${type}`;

export function versionOf(key: string): ModelVersion {
  const [version, type] = key.split(' ') as [string, string];
  return { type, version: Number(version) };
}

const firstOfEach = (rows: Deployed[]): Deployed[] => [
  ...new Map(rows.toReversed().map((row) => [row.type, row])).values(),
];

/** Deployed models, compiled once in each process. A version never changes, so none goes stale. */
export class Models {
  readonly #compiled = new Map<string, Model>();
  readonly #keys = new WeakMap<Model, string>();
  readonly #seenBy = new WeakMap<Transaction, Deployments>();
  #deployments: Deployments = { rows: [], reach: new Map() };

  /** `called` are the keys of the called processes that are under way in the case. */
  async forCase(tx: Transaction, version: ModelVersion, called: Iterable<string> = []): Promise<CaseModels> {
    const model = await this.#load(tx, keyOf(version));
    const deployments = model.needs.processes.length > 0 ? await this.#deploymentsIn(tx) : this.#deployments;
    const all = new Set(await this.#reachOf(tx, model, deployments));
    for (const key of called)
      for (const each of await this.#reachOf(tx, await this.#load(tx, key), deployments)) all.add(each);
    const catalog: Catalog = {
      find: (process, caller) => this.#matching(deployments, process, caller).map(keyOf)[0],
      get: (key) => this.loaded(key),
    };
    return { model, all, catalog };
  }

  of(db: Queries, version: ModelVersion): Promise<Model> {
    return this.#load(db, keyOf(version));
  }

  /** Models that are not deployed, with the latest version of whatever else they call by a fixed id. By their ids. */
  async withCalled(db: Queries, given: Model[]): Promise<Map<string, Model>> {
    const models = new Map(given.map((model) => [model.id, model]));
    for (const { needs } of models.values()) {
      for (const { id } of needs.processes) {
        if (id === undefined || models.has(id)) continue;
        const [latest] = await db.query<ModelVersion>(
          'select type, version from caseline.case_types where type = $1 order by version desc limit 1',
          [id],
        );
        if (latest) models.set(id, await this.of(db, latest));
      }
    }
    return models;
  }

  /** Makes sure that `elementOf` knows these models. */
  async loadAll(db: Queries, keys: Iterable<string>): Promise<void> {
    for (const key of keys) await this.#load(db, key);
  }

  /** After `loadAll`. */
  loaded(key: string): Model {
    return this.#compiled.get(key) as Model;
  }

  elementOf(key: string, elementId: string): Element | undefined {
    return this.#compiled.get(key)?.elements.get(elementId);
  }

  async latestVersion(tx: Transaction, type: string): Promise<number | undefined> {
    return (await this.#deploymentsIn(tx)).rows.find((row) => row.type === type)?.version;
  }

  /** The start events of each type's latest version that wait for a message or a signal. */
  async startsIn(tx: Transaction): Promise<DeployedStart[]> {
    const deployments = await this.#deploymentsIn(tx);
    deployments.starts ??= firstOfEach(deployments.rows).flatMap(({ type, starts }) =>
      starts.map((start) => ({ ...start, type })),
    );
    return deployments.starts;
  }

  /** Spares the transaction its question, if it has counted no more versions than are known here. */
  noteCount(tx: Transaction, deployedVersions: number): void {
    if (deployedVersions <= this.#deployments.rows.length) this.#seenBy.set(tx, this.#deployments);
  }

  /** Asked once in each transaction, so that it never misses a deployment that was acknowledged before it. */
  async #deploymentsIn(tx: Transaction): Promise<Deployments> {
    const seen = this.#seenBy.get(tx);
    if (seen) return seen;
    // Deployments take turns and are never removed, so they can be read on from the last one known.
    const known = this.#deployments;
    const added = await tx.query<Deployed>(
      `select type, version, version_tag as "versionTag", deployment_id as "deploymentId", starts
       from caseline.case_types where position > $1 order by position desc`,
      [known.rows.length],
    );
    const deployments = added.length > 0 ? { rows: [...added, ...known.rows], reach: new Map() } : known;
    if (deployments.rows.length > this.#deployments.rows.length) this.#deployments = deployments;
    this.#seenBy.set(tx, deployments);
    return deployments;
  }

  async #reachOf(db: Queries, model: Model, deployments: Deployments): Promise<Set<Model>> {
    const known = deployments.reach.get(model);
    if (known) return known;
    const reach = new Set([model]);
    for (const caller of reach) {
      for (const wanted of caller.needs.processes) {
        const rows = this.#matching(deployments, wanted, caller);
        for (const row of wanted.version ? firstOfEach(rows) : rows) reach.add(await this.#load(db, keyOf(row)));
      }
    }
    deployments.reach.set(model, reach);
    return reach;
  }

  /** The best first. What the reference leaves out matches anything. */
  #matching({ rows }: Deployments, { id, version = 'latest' }: Partial<ProcessRef>, caller: Model): Deployed[] {
    const ofType = (row: Deployed) => id === undefined || row.type === id;
    if (version === 'latest') return rows.filter(ofType);
    if (typeof version === 'number') return rows.filter((row) => ofType(row) && row.version === version);
    if (version !== 'deployment') return rows.filter((row) => ofType(row) && row.versionTag === version.tag);
    // A file that had not changed got no new version, so this is the latest as of the caller's deployment.
    const own = rows.find((row) => keyOf(row) === this.#keys.get(caller));
    return rows.slice(rows.findIndex((row) => row.deploymentId === own?.deploymentId)).filter(ofType);
  }

  async #load(db: Queries, key: string): Promise<Model> {
    const model = this.#compiled.get(key) ?? (await compile(db, key));
    this.#compiled.set(key, model);
    this.#keys.set(model, key);
    return model;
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
