import { lineOf, type TokenId, type Variables } from '../../engine/index.js';
import type { AuditRecord } from '../../schemas/records.generated.js';
import { auditToSend } from '../audit/publish.js';
import { GroupCommit, isolateFaults } from '../batching.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { obstacleToWork } from '../lock/obstacles.js';
import { type ModelVersion, versionOf } from '../models.js';
import type { Store } from '../store.js';
import { waitForTurn } from '../tasks/claims.js';
import type { AutomaticTask } from '../tasks/task-rows.js';
import type { ExternalWork, VariableTypes, Worker } from './external.types.js';
import { lockFor } from './locks.js';
import { type Demand, findOffers, isFetchable, type Offer } from './offers.js';

export interface Fetch extends Demand {
  worker: Worker;
  /** For each of the search's topics. */
  lockMs: number[];
  /** Aborted when nobody would get the answer. */
  signal: AbortSignal;
  /** Makes the audit record that commits with the locks. */
  audit(caseIds: string[]): AuditRecord;
}

/** A task that one worker now has, with the data that it had at that moment. */
export interface LockedTask extends Omit<ExternalWork, 'user'> {
  id: string;
  caseId: string;
  topic: number;
  spec: AutomaticTask['spec'];
  elementId: string;
  visit: TokenId;
  process: ModelVersion & { versionTag: string | undefined };
  businessKey: string | null;
  createdAt: Date;
  lockEndsAt: Date;
  variables: Variables;
  localVariables: Variables;
  types: VariableTypes;
}

type Promised = Offer & { fetch: Fetch };

const shunForMs = 60_000;

/** Locks tasks for workers. The fetches that arrive together share a transaction, and so do not race each other. */
export class Fetches {
  readonly #store: Store;
  readonly #commits = new GroupCommit((fetches: Fetch[]) => this.#answer(fetches));
  readonly #passedOver = new Map<string, number>();
  /** A task that cannot be locked stays first in line, and would shut out all behind it. */
  readonly #shunned = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Returns none only if there are none. */
  async lock(fetch: Fetch): Promise<LockedTask[]> {
    while (!fetch.signal.aborted) {
      const answer = await this.#commits.add(fetch);
      if (answer !== 'outrun') return answer;
    }
    return [];
  }

  /** Tells which of them would get a task now. It locks nothing. */
  async wouldGetAny(fetches: Fetch[]): Promise<boolean[]> {
    const found = await findOffers(this.#store.db, fetches, [...this.#shunned]);
    return found.map(({ offers }) => offers.length > 0);
  }

  async #answer(fetches: Fetch[]): Promise<(LockedTask[] | 'outrun')[]> {
    const found = await findOffers(this.#store.db, fetches, [...this.#shunned], this.#passedOver);
    const promised = fetches.flatMap((fetch, index) => found[index]?.offers.map((each) => ({ ...each, fetch })) ?? []);
    const locked = new Map<Fetch, LockedTask[]>();
    const lockPart = async (part: Promised[]) => {
      for (const [fetch, tasks] of await lockPromised(this.#store, part)) addTo(locked, fetch, tasks);
    };
    await isolateFaults(promised, lockPart, (offer, error) => this.#shun(offer, error));
    return fetches.map((fetch, index) => locked.get(fetch) ?? (found[index]?.isContested ? 'outrun' : []));
  }

  #shun({ caseId, taskId, taskType }: Offer, err: Error): void {
    const message = 'A task could not be locked for a worker, and will be offered again in a minute.';
    this.#store.log.error({ caseId, taskId, taskType, err }, message);
    this.#shunned.add(taskId);
    setTimeout(() => this.#shunned.delete(taskId), shunForMs).unref();
  }
}

function lockPromised(store: Store, promised: Promised[]): Promise<Map<Fetch, LockedTask[]>> {
  const caseIds = promised.map(({ caseId }) => caseId);
  return changeCases(store, caseIds, ({ files, spans, outgoing }) => {
    const locked = new Map<Fetch, LockedTask[]>();
    for (const offer of promised) {
      const file = files.get(offer.caseId);
      const task = file?.tasks.get(offer.taskId);
      if (!file || !task || !isFetchable(task) || offer.fetch.signal.aborted) continue;
      spans.under(task, () => {
        const obstacle = obstacleToWork(file, task);
        if (obstacle) waitForTurn(file, task, obstacle);
        else addTo(locked, offer.fetch, [lockOne(file, task, offer)]);
      });
    }
    for (const [fetch, tasks] of locked) outgoing.push(auditToSend(store, fetch.audit(tasks.map((it) => it.caseId))));
    return locked;
  });
}

function lockOne(file: CaseFile, task: AutomaticTask, { fetch, topic }: Promised): LockedTask {
  const { variables } = lockFor(file, task, fetch.worker, fetch.lockMs[topic] as number);
  const { id, spec, elementId, tokenId, modelKey, createdAt, external, failures } = task;
  const { row, models } = file;
  const { type, version } = modelKey ? versionOf(modelKey) : row;
  const { versionTag } = modelKey ? models.catalog.get(modelKey) : models.model;
  return {
    id,
    caseId: row.id,
    topic,
    spec,
    elementId,
    visit: tokenId,
    process: { type, version, versionTag },
    businessKey: row.businessKey,
    createdAt,
    lockEndsAt: task.wakeAt as Date,
    // After an operator's retry, the worker counts afresh.
    retries: failures > 0 ? external?.retries : undefined,
    errorMessage: external?.errorMessage,
    errorDetails: external?.errorDetails,
    variables,
    localVariables: lineOf(row.process.tokens, tokenId)[0]?.variables ?? {},
    types: row.variableTypes ?? {},
  };
}

function addTo(locked: Map<Fetch, LockedTask[]>, fetch: Fetch, tasks: LockedTask[]): void {
  locked.set(fetch, [...(locked.get(fetch) ?? []), ...tasks]);
}
