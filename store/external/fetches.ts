import { lineOf, type TokenId, type Variables } from '../../engine/index.js';
import type { AuditRecord } from '../../schemas/records.generated.js';
import { auditToSend } from '../audit/publish.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { GroupCommit } from '../commits/group-commit.js';
import { isolateFaults } from '../commits/isolate-faults.js';
import { obstacleToWork } from '../lock/obstacles.js';
import { type ModelVersion, versionOf } from '../models/keys.js';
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

/** One try at a fetch. It may look at more tasks than the fetch takes. */
type Round = Demand & { fetch: Fetch };

/** What came of one offer. Without a task, its case or its type is locked or paused, and it now waits for that to end. */
type Taken = { fetch: Fetch; task?: LockedTask };

type Promised = Offer & { fetch: Fetch };

const shunForMs = 60_000;

/** Locks tasks for workers. The fetches that arrive together share a transaction, and so do not race each other. */
export class Fetches {
  readonly #store: Store;
  readonly #commits = new GroupCommit((rounds: Round[]) => this.#answer(rounds));
  readonly #passedOver = new Map<string, number>();
  /** A task that cannot be locked stays first in line, and would shut out all behind it. */
  readonly #shunned = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Tries again while others take the tasks that it finds, until the deadline, which is on the clock of `performance`. */
  async lock(fetch: Fetch, deadline: number): Promise<LockedTask[]> {
    for (let { maxTasks } = fetch; maxTasks > 0 && !fetch.signal.aborted; ) {
      const { taken, isContested } = await this.#commits.add({ fetch, search: fetch.search, maxTasks });
      const tasks = taken.flatMap(({ task }) => task ?? []);
      if (tasks.length > 0 || !isContested || performance.now() > deadline) return tasks;
      // After a pause, a whole backlog may have to be moved out of the way.
      maxTasks = fetch.maxTasks + 4 * taken.length;
    }
    return [];
  }

  /** Tells which of them would get a task now. It locks nothing. */
  async wouldGetAny(fetches: Fetch[]): Promise<boolean[]> {
    const found = await findOffers(this.#store.db, fetches, [...this.#shunned]);
    return found.map(({ offers }) => offers.length > 0);
  }

  async #answer(rounds: Round[]): Promise<{ taken: Taken[]; isContested: boolean }[]> {
    const found = await findOffers(this.#store.db, rounds, [...this.#shunned], this.#passedOver);
    const promised = rounds.flatMap(({ fetch }, index) => found[index]?.offers.map((it) => ({ ...it, fetch })) ?? []);
    const taken: Taken[] = [];
    await isolateFaults(
      promised,
      async (part) => void taken.push(...(await take(this.#store, part, taken))),
      (offer, error) => this.#shun(offer, error),
    );
    return rounds.map(({ fetch }, index) => ({
      taken: taken.filter((each) => each.fetch === fetch),
      isContested: found[index]?.isContested ?? false,
    }));
  }

  #shun({ caseId, taskId, taskType }: Offer, err: Error): void {
    const message = 'A task could not be locked for a worker, and will be offered again in a minute.';
    this.#store.log.error({ caseId, taskId, taskType, err }, message);
    this.#shunned.add(taskId);
    setTimeout(() => this.#shunned.delete(taskId), shunForMs).unref();
  }
}

/** `earlier` is what other parts of a batch that was split have taken. */
function take(store: Store, promised: Promised[], earlier: Taken[]): Promise<Taken[]> {
  const caseIds = promised.map(({ caseId }) => caseId);
  return changeCases(store, caseIds, ({ files, spans, outgoing }) => {
    const taken: Taken[] = [];
    const lockedBy = (fetch: Fetch, among: Taken[]) => among.flatMap((it) => (it.fetch === fetch && it.task) || []);
    const room = new Map(promised.map(({ fetch }) => [fetch, fetch.maxTasks - lockedBy(fetch, earlier).length]));
    for (const offer of promised) {
      const { fetch } = offer;
      const file = files.get(offer.caseId);
      const task = file?.tasks.get(offer.taskId);
      const free = room.get(fetch) ?? 0;
      if (!file || !task || !isFetchable(task) || free === 0 || fetch.signal.aborted) continue;
      const obstacle = obstacleToWork(file, task);
      if (obstacle) spans.under(task, () => waitForTurn(file, task, obstacle));
      else room.set(fetch, free - 1);
      taken.push({ fetch, task: obstacle ? undefined : spans.under(task, () => lockOne(file, task, offer)) });
    }
    for (const fetch of room.keys()) {
      const shown = lockedBy(fetch, taken).map(({ caseId }) => caseId);
      if (shown.length > 0) outgoing.push(auditToSend(store, fetch.audit(shown)));
    }
    return taken;
  });
}

function lockOne(file: CaseFile, task: AutomaticTask, { fetch, topic }: Promised): LockedTask {
  const { variables } = lockFor(file, task, fetch.worker, fetch.lockMs[topic] as number);
  const { id, spec, elementId, tokenId, modelKey, createdAt, external, failures } = task;
  const { row } = file;
  const { type, version } = modelKey ? versionOf(modelKey) : row;
  const { versionTag } = file.modelAt(modelKey);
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
