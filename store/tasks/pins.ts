import type { Catalog, FoundDecision, ProcessRef } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Transaction } from '../database/database.js';
import type { Catalogs } from '../models/catalogs.js';
import { loadBeside } from '../running-cases/targets.js';

/**
 * The versions of processes and decisions that the rehearsal of an inline task has found. Its replay takes the same,
 * whatever was deployed meanwhile, or the case would record another fee than the one that its handler has charged.
 */
export class Pins {
  readonly #processes = new Map<string, string>();
  readonly #decisions = new Map<string, FoundDecision>();

  /** A catalog that answers each question as it was first answered. */
  over({ get, find, findDecision }: Catalog): Catalog {
    return {
      get,
      find: (wanted, caller) => pinned(this.#processes, wanted, () => find(wanted, caller)),
      findDecision: (wanted, caller) => pinned(this.#decisions, wanted, () => findDecision?.(wanted, caller)),
    };
  }

  /** Only for that long: the next task of the case must see what is deployed now. */
  async whileReplaying(
    catalogs: Catalogs,
    tx: Transaction,
    file: CaseFile,
    replay: () => Promise<void>,
  ): Promise<void> {
    await loadBeside(catalogs, tx, file, [...this.#processes.values()]);
    const { catalog } = file.models;
    file.models = { ...file.models, catalog: this.over(catalog) };
    await replay();
    file.models = { ...file.models, catalog };
  }
}

function pinned<Found>(pins: Map<string, Found>, wanted: ProcessRef, find: () => Found | undefined): Found | undefined {
  // No later deployment changes this one, and it differs from caller to caller.
  if (wanted.version === 'deployment') return find();
  const name = JSON.stringify([wanted.id, wanted.version]);
  const found = pins.get(name) ?? find();
  if (found !== undefined) pins.set(name, found);
  return found;
}
