import type { Catalog, Decision, Model } from '../../engine/index.js';
import type { Queries, Transaction } from '../database/database.js';
import { Deployed, firstOfEach } from './deployed.js';
import { keyOf, type ModelVersion } from './keys.js';
import type { Models } from './models.js';

/** All that a model can come to call, and the model itself. */
interface Reach {
  all: ReadonlySet<Model>;
  decisions: ReadonlySet<Decision>;
}

/** A case's model, with every other that it may call, ready for an engine that does no I/O. */
export interface CaseModels extends Reach {
  model: Model;
  catalog: Catalog;
}

/** Knows what each transaction finds deployed, and loads all of it that a case may call. */
export class Catalogs {
  readonly #models: Models;
  readonly #seenBy = new WeakMap<Transaction, Deployed>();
  readonly #reaches = new WeakMap<Deployed, Map<Model, Reach>>();
  #latest = new Deployed();

  constructor(models: Models) {
    this.#models = models;
  }

  /** Asked once in each transaction, so that it never misses a deployment that was acknowledged before it. */
  async deployedIn(tx: Transaction): Promise<Deployed> {
    const deployed = this.#seenBy.get(tx) ?? (await this.#latest.readOn(tx));
    if (deployed.count > this.#latest.count) this.#latest = deployed;
    this.#seenBy.set(tx, deployed);
    return deployed;
  }

  /** Spares the transaction its question, if it has counted no more versions than are known here. */
  noteCount(tx: Transaction, deployedVersions: number): void {
    if (deployedVersions <= this.#latest.count) this.#seenBy.set(tx, this.#latest);
  }

  /** `called` are the keys of the called processes that are under way in the case, and of any model that it is to go to. */
  async forCase(tx: Transaction, version: ModelVersion, called: Iterable<string> = []): Promise<CaseModels> {
    const model = await this.#models.of(tx, version);
    const others: Model[] = [];
    for (const key of new Set(called)) others.push(await this.#models.load(tx, key));
    const callsAny = [model, ...others].some(({ needs }) => needs.processes.length + needs.decisions.length > 0);
    const deployed = callsAny ? await this.deployedIn(tx) : this.#latest;
    let reach = await this.#reachOf(tx, model, deployed);
    for (const other of others) reach = joined(reach, await this.#reachOf(tx, other, deployed));
    return { model, all: reach.all, decisions: reach.decisions, catalog: this.#catalogOf(deployed) };
  }

  #catalogOf(deployed: Deployed): Catalog {
    const models = this.#models;
    return {
      find: (wanted, caller) => deployed.processesMatching(wanted, models.keyOf(caller)).map(keyOf)[0],
      get: (key) => models.loaded(key),
      findDecision(wanted, caller) {
        const [best] = deployed.decisionsMatching(wanted, models.keyOf(caller));
        return best && models.decisionFiles.found(best, deployed.decisions);
      },
    };
  }

  async #reachOf(db: Queries, model: Model, deployed: Deployed): Promise<Reach> {
    const known = this.#reaches.get(deployed) ?? new Map<Model, Reach>();
    this.#reaches.set(deployed, known);
    const reach = known.get(model) ?? (await loadReach(this.#models, db, model, deployed));
    known.set(model, reach);
    return reach;
  }
}

/** A reference has no version where an expression decides it, and may then come to any. */
async function loadReach(models: Models, db: Queries, model: Model, deployed: Deployed): Promise<Reach> {
  const all = new Set([model]);
  const decisions = new Set<Decision>();
  for (const caller of all) {
    for (const wanted of caller.needs.processes) {
      const rows = deployed.processesMatching(wanted, models.keyOf(caller));
      for (const row of wanted.version ? firstOfEach(rows, 'type') : rows) all.add(await models.of(db, row));
    }
    for (const wanted of caller.needs.decisions) {
      const rows = deployed.decisionsMatching(wanted, models.keyOf(caller));
      for (const row of wanted.version ? firstOfEach(rows, 'id') : rows)
        decisions.add(await models.decisionFiles.load(db, row));
    }
  }
  return { all, decisions };
}

const joined = (one: Reach, other: Reach): Reach => ({
  all: new Set([...one.all, ...other.all]),
  decisions: new Set([...one.decisions, ...other.decisions]),
});
