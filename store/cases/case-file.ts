import type { CaseState, Catalog, Metadata, Model, StepContext, TaskAt, TokenId } from '../../engine/index.js';
import type { ItemResult } from '../batches/results.js';
import { type Action, automaticUser, type Cause, type Command } from '../commands.js';
import { idAt, newId } from '../ids.js';
import type { ParkedRow } from '../lock/parked-rows.js';
import type { Pause } from '../lock/pauses.js';
import type { Mailbox } from '../messages/correlate.js';
import type { CaseModels } from '../models/catalogs.js';
import type { Tracing } from '../records/tracing.js';
import type { Policy } from '../store.js';
import { heldAmong } from '../tasks/held-tasks.js';
import type { TaskRow } from '../tasks/task-rows.js';
import type { TransactionSpans, Waited } from '../telemetry/transaction-spans.js';
import type { Blame } from './blame.js';
import type { CaseRow } from './case-rows.js';
import type { HistoryStep } from './history.js';
import type { IncidentRow } from './incidents.js';
import { type Notice, noticeOf } from './notices.js';

export interface CaseContents {
  row: CaseRow;
  /** Those that have not ended, oldest first. */
  tasks: TaskRow[];
  /** Those that are open, oldest first. */
  incidents: IncidentRow[];
  /** In the order of their arrival. */
  parked: ParkedRow[];
  /** Whether a message is on its way to it. */
  hasMailComing?: boolean;
}

/** What all the cases in one transaction have alike. */
export interface Surroundings {
  policy: Policy;
  pauses: readonly Pause[];
  blame?: Blame;
  spans: TransactionSpans;
  now: Date;
}

/**
 * One locked case, in memory, with all that this transaction has done to it.
 * The rules work on files and do no I/O; `changeCases` then writes a whole batch of files with a few statements.
 */
export class CaseFile {
  readonly row: CaseRow;
  readonly tasks: Map<string, TaskRow>;
  readonly incidents: Map<string, IncidentRow>;
  readonly parked: Set<ParkedRow>;
  models: CaseModels;
  readonly policy: Policy;
  readonly pauses: readonly Pause[];
  readonly blame: Blame | undefined;
  readonly spans: TransactionSpans;
  readonly now: Date;
  /** As it lies in the database. A new case has none. */
  readonly storedState: CaseState | undefined;
  /** The row's metadata is replaced, never changed in place, so this tells whether it must be written. */
  readonly storedMetadata: Metadata;
  readonly #storedAwaited: CaseRow['awaited'];
  readonly #hasMailComing: boolean;
  /** The dossier from which the model's part of the metadata was made. */
  derivedFrom: CaseState['dossier'] | undefined;

  /** Once is enough for what was free to begin with: whatever frees a command later runs it too. */
  hasRunParked = false;

  readonly mail: Mailbox;

  /** The span for which the latest step was made. */
  traceparent: string | undefined;

  readonly changes = {
    steps: [] as HistoryStep[],
    trace: [] as Tracing[],
    commands: [] as string[],
    messages: [] as string[],
    tasks: new Set<TaskRow>(),
    createdTasks: new Set<TaskRow>(),
    endedTasks: new Map<TokenId | undefined, TaskRow>(),
    incidents: new Set<IncidentRow>(),
    parked: new Set<ParkedRow>(),
    itemResults: [] as ItemResult[],
    commandsToSend: [] as Command[],
    tasksToSend: new Set<TaskRow>(),
    notices: [] as Notice[],
  };

  constructor(
    { row, tasks, incidents, parked, hasMailComing = false }: CaseContents,
    models: CaseModels,
    { policy, pauses, blame, spans, now }: Surroundings,
  ) {
    this.row = row;
    this.tasks = new Map(tasks.map((task) => [task.id, task]));
    this.incidents = new Map(incidents.map((incident) => [incident.id, incident]));
    this.parked = new Set(parked);
    this.models = models;
    this.policy = policy;
    this.pauses = pauses;
    this.blame = blame;
    this.spans = spans;
    this.storedState = row.sequence > 0 ? this.state : undefined;
    this.storedMetadata = row.metadata;
    this.#storedAwaited = row.awaited;
    this.#hasMailComing = hasMailComing;
    this.derivedFrom = this.storedState?.dossier;
    this.mail = { thrown: [], fates: [], toCheck: [], subscribedIn: this.storedState?.process };
    // This transaction may have begun before the one that it then waited for.
    this.now = now < row.updatedAt ? row.updatedAt : now;
  }

  get id(): string {
    return this.row.id;
  }

  get state(): CaseState {
    const { status, dossier, process } = this.row;
    return { status, dossier, process };
  }

  set state({ status, dossier, process }: CaseState) {
    const hasNewData = dossier !== this.row.dossier || process.collections !== this.row.process.collections;
    if (hasNewData) this.row.dataId = newId();
    Object.assign(this.row, { status, dossier, process });
  }

  get stepContext(): StepContext {
    const context = stepContextOf(this.row, this.models.catalog, this.policy, this.now);
    return Object.assign(context, { heldTasks: () => heldAmong(this.tasks.values()) });
  }

  /** The case's own model, or that of a called process. */
  modelAt(modelKey: string | null | undefined): Model {
    return modelKey ? this.models.catalog.get(modelKey) : this.models.model;
  }

  /** For asking the engine about an open task. */
  at({ tokenId }: TaskRow): TaskAt {
    return { model: this.models.model, state: this.state, context: this.stepContext, tokenId };
  }

  /** Only then does its history grow, and is an event published. A listener can change a case without a step. */
  get hasChanged(): boolean {
    return this.changes.steps.length > 0 || this.row.process !== this.storedState?.process;
  }

  get mustBeWritten(): boolean {
    return this.hasChanged || this.row.awaited !== this.#storedAwaited;
  }

  /** Whether a command or a message is known to be on its way to it. */
  get awaitsDelivery(): boolean {
    return this.row.awaited !== null || this.#hasMailComing || this.mail.turn !== undefined;
  }

  /** Adds to the history. A command that reaches an erased case must not bring a person's name back into it. */
  record({ actor }: Pick<Cause, 'actor'>, step: Omit<HistoryStep, 'actor'>): void {
    this.changes.steps.push({ actor: this.row.erasedAt ? automaticUser : actor, ...step });
    this.traceparent = this.spans.current;
    const notice = noticeOf(this, step);
    if (notice) this.changes.notices.push(notice);
  }

  /** Takes up work that has waited in this case, in the trace that it came with. */
  resume(name: string, waited: Waited, work: () => void): void {
    this.spans.resume(name, { ...waited, caseId: this.id, caseType: this.row.type, link: this.traceparent }, work);
  }

  putTask(task: TaskRow, update: Partial<TaskRow> = {}): void {
    this.changes.tasks.add(Object.assign(task, update));
    task.traceparent = this.spans.current ?? task.traceparent;
    if (task.endedAt) {
      this.tasks.delete(task.id);
      this.changes.endedTasks.set(task.tokenId, task);
    } else this.tasks.set(task.id, task);
  }

  putIncident(incident: IncidentRow, update: Partial<IncidentRow> = {}): void {
    this.changes.incidents.add(Object.assign(incident, update));
    if (incident.resolvedAt) this.incidents.delete(incident.id);
    else this.incidents.set(incident.id, incident);
  }

  putParked(entry: ParkedRow, update: Partial<ParkedRow> = {}): void {
    this.changes.parked.add(Object.assign(entry, update));
    this.parked.add(entry);
  }

  removeParked(entry: ParkedRow): void {
    this.changes.parked.add(entry);
    this.parked.delete(entry);
  }

  taskAt(tokenId: TokenId | undefined): TaskRow | undefined {
    for (const task of this.tasks.values()) if (task.tokenId === tokenId) return task;
  }

  command({ actor, lane }: Cause, action: Action, id = idAt(this.now)): Command {
    return { id, caseId: this.id, actor, lane, action, traceparent: this.spans.current };
  }

  /** Sends a command through the outbox. The case is locked, so its commands apply in the order of these calls. */
  enqueue(cause: Cause, action: Action): Command {
    const command = this.command(cause, action);
    this.changes.commandsToSend.push(command);
    this.row.awaited = { ...this.row.awaited, [command.lane]: command.id };
    if (action.type === 'Continue') this.row.continuations++;
    return command;
  }

  noteArrival({ id, lane, action }: Command): void {
    const { [lane]: latest, ...others } = this.row.awaited ?? {};
    if (id === latest) this.row.awaited = Object.keys(others).length > 0 ? others : null;
    if (action.type === 'Continue') this.row.continuations--;
  }

  inMs(delay: number): Date {
    return new Date(this.now.getTime() + delay);
  }
}

export function stepContextOf(
  { id, businessKey }: Pick<CaseRow, 'id' | 'businessKey'>,
  catalog: Catalog,
  { timeZone, functions, limits }: Policy,
  now: Date,
): StepContext {
  return { now: now.getTime(), caseId: id, businessKey, timeZone, functions, catalog, limits };
}
