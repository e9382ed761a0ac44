import {
  type Catalog,
  type Decision,
  type Element,
  type Model,
  type ModelSet,
  type NamedStart,
  type ProcessRef,
  readModels,
} from '../../engine/index.js';
import type { Queries, Transaction } from '../database/database.js';
import { DecisionFiles, type DeployedDecision, decisionsMatching } from './decision-files.js';
import { keyOf, type ModelVersion, versionOf } from './keys.js';

interface Deployed extends ModelVersion {
  versionTag: string | null;
  deploymentId: string;
  position: number;
  starts: NamedStart[];
}

export type DeployedStart = NamedStart & { type: string };

/** All that is deployed at one moment, newest first, and what each model can come to call then. */
interface Deployments {
  rows: Deployed[];
  decisions: DeployedDecision[];
  reach: Map<Model, Reach>;
  starts?: DeployedStart[];
}

interface Reach {
  models: Set<Model>;
  decisions: Set<Decision>;
}

const joined = (one: Reach, other: Reach): Reach => ({
  models: new Set([...one.models, ...other.models]),
  decisions: new Set([...one.decisions, ...other.decisions]),
});

const countOf = ({ rows, decisions }: Deployments): number => rows.length + decisions.length;

/** A case's model, with every other that it may call, ready for an engine that does no I/O. */
export interface CaseModels {
  model: Model;
  all: ReadonlySet<Model>;
  decisions: ReadonlySet<Decision>;
  catalog: Catalog;
}

const firstOfEach = <Row>(rows: Row[], key: keyof Row): Row[] => [
  ...new Map(rows.toReversed().map((row) => [row[key], row])).values(),
];

/** Deployed models, compiled once in each process. A version never changes, so none goes stale. */
export class Models {
  readonly decisionFiles = new DecisionFiles();
  readonly #compiled = new Map<string, Model>();
  readonly #keys = new WeakMap<Model, string>();
  readonly #seenBy = new WeakMap<Transaction, Deployments>();
  #deployments: Deployments = { rows: [], decisions: [], reach: new Map() };

  /** `called` are the keys of the called processes that are under way in the case, and of any model that it is to go to. */
  async forCase(tx: Transaction, version: ModelVersion, called: Iterable<string> = []): Promise<CaseModels> {
    const model = await this.#load(tx, keyOf(version));
    const others: Model[] = [];
    for (const key of new Set(called)) others.push(await this.#load(tx, key));
    const callsAny = [model, ...others].some(({ needs }) => needs.processes.length + needs.decisions.length > 0);
    const deployments = callsAny ? await this.#deploymentsIn(tx) : this.#deployments;
    let reach = await this.#reachOf(tx, model, deployments);
    for (const other of others) reach = joined(reach, await this.#reachOf(tx, other, deployments));
    const catalog: Catalog = {
      find: (process, caller) => this.#matching(deployments, process, caller).map(keyOf)[0],
      get: (key) => this.loaded(key),
      findDecision: (wanted, caller) => {
        const [best] = this.#decisionsMatching(deployments, wanted, caller);
        return best && this.decisionFiles.found(best, deployments.decisions);
      },
    };
    return { model, all: reach.models, decisions: reach.decisions, catalog };
  }

  of(db: Queries, version: ModelVersion): Promise<Model> {
    return this.#load(db, keyOf(version));
  }

  /** What is not deployed, with the latest version of each process that it calls by a fixed id, and of each decision. */
  async withCalled(db: Queries, given: Model[], givenDecisions: Decision[]): Promise<ModelSet> {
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
    const decisions = new Map(givenDecisions.map((decision) => [decision.id, decision]));
    const wanted = [...models.values()].flatMap(({ needs }) => needs.decisions.map(({ id }) => id ?? null));
    const latest = await db.query<Pick<DeployedDecision, 'id' | 'digest'>>(
      'select distinct on (id) id, digest from caseline.decisions where $2 or id = any($1::text[]) order by id, version desc',
      [wanted.filter((id) => id !== null), wanted.includes(null)],
    );
    for (const row of latest) if (!decisions.has(row.id)) decisions.set(row.id, await this.decisionFiles.load(db, row));
    return { models, decisions };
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
    deployments.starts ??= firstOfEach(deployments.rows, 'type').flatMap(({ type, starts }) =>
      starts.map((start) => ({ ...start, type })),
    );
    return deployments.starts;
  }

  /** Spares the transaction its question, if it has counted no more versions than are known here. */
  noteCount(tx: Transaction, deployedVersions: number): void {
    if (deployedVersions <= countOf(this.#deployments)) this.#seenBy.set(tx, this.#deployments);
  }

  /** Asked once in each transaction, so that it never misses a deployment that was acknowledged before it. */
  async #deploymentsIn(tx: Transaction): Promise<Deployments> {
    const seen = this.#seenBy.get(tx);
    if (seen) return seen;
    // Deployments take turns and are never removed, so they can be read on from the last one known.
    const known = this.#deployments;
    // In one statement, so that it sees all of a deployment or nothing.
    const [added] = (await tx.query(
      `select (select coalesce(jsonb_agg(added order by position desc), '[]')
               from (select type, version, version_tag as "versionTag", deployment_id as "deploymentId", starts, position
                     from caseline.case_types where position > $1) as added) as rows,
              (select coalesce(jsonb_agg(added order by position desc), '[]')
               from (select id, version, version_tag as "versionTag", digest, deployment_id as "deploymentId",
                            case_types_before as "caseTypesBefore", position
                     from caseline.decisions where position > $2) as added) as decisions`,
      [known.rows.length, known.decisions.length],
    )) as [Deployments];
    const deployments =
      countOf(added) > 0
        ? {
            rows: [...added.rows, ...known.rows],
            decisions: [...added.decisions, ...known.decisions],
            reach: new Map(),
          }
        : known;
    if (countOf(deployments) > countOf(this.#deployments)) this.#deployments = deployments;
    this.#seenBy.set(tx, deployments);
    return deployments;
  }

  async #reachOf(db: Queries, model: Model, deployments: Deployments): Promise<Reach> {
    const known = deployments.reach.get(model);
    if (known) return known;
    const reach: Reach = { models: new Set([model]), decisions: new Set() };
    for (const caller of reach.models) {
      for (const wanted of caller.needs.processes) {
        const rows = this.#matching(deployments, wanted, caller);
        for (const row of wanted.version ? firstOfEach(rows, 'type') : rows)
          reach.models.add(await this.#load(db, keyOf(row)));
      }
      for (const wanted of caller.needs.decisions) {
        const rows = this.#decisionsMatching(deployments, wanted, caller);
        for (const row of wanted.version ? firstOfEach(rows, 'id') : rows)
          reach.decisions.add(await this.decisionFiles.load(db, row));
      }
    }
    deployments.reach.set(model, reach);
    return reach;
  }

  #decisionsMatching({ rows, decisions }: Deployments, wanted: Partial<ProcessRef>, caller: Model): DeployedDecision[] {
    return decisionsMatching(
      decisions,
      wanted,
      () => rows.find((row) => keyOf(row) === this.#keys.get(caller))?.position ?? 0,
    );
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
