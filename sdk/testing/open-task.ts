import {
  type Accepted,
  type Call,
  callOf,
  catches,
  DEFAULT_ATTEMPTS,
  type Edit,
  type EngineEvent,
  edited,
  errorForFailure,
  type Failure,
  type InlineCall,
  type InlineResult,
  isMisfit,
  isUndoneLater,
  type Place,
  rehearse,
  type TaskAt,
  type TaskFields,
  type TaskResult,
  type TaskSpec,
  UNAVAILABLE,
  type Variables,
  variablesOf,
} from '../../engine/index.js';
import type { TaskEntry } from '../services/keyring.js';
import { callHandler, type FailedAttempt } from './call-handler.js';
import type { Simulation } from './simulation.js';
import type { Incident } from './test-case.types.js';
import { idFrom } from './world.js';

type Created = Extract<EngineEvent, { type: 'TaskCreated' }>;

/** A task of a simulated case. An inline one stands for its whole stretch, and shows as the handler that comes next. */
export class OpenTask {
  spec: TaskSpec;
  incident: Incident | undefined;
  /** When its next attempt is due, after a delay that the model sets. */
  retryAt: number | undefined;
  /** A result that broke the dossier's schema. As in production, a retry applies it, and calls no handler. */
  #kept: TaskResult | undefined;
  #attempt = 1;
  #failures = 0;
  /** For an inline task: the results so far, and the call after them. */
  #results: InlineResult[] = [];
  #rehearsal: Generator<InlineCall, void, TaskResult> | undefined;
  #inlineCall: InlineCall | undefined;

  constructor(
    readonly simulation: Simulation,
    public created: Created,
  ) {
    this.spec = created.spec;
    this.#restart();
  }

  get elementId(): string {
    return this.#inlineCall?.elementId ?? this.created.elementId;
  }

  get taskType(): string | undefined {
    const spec = this.#inlineCall?.spec ?? this.spec;
    return spec.kind === 'automatic' ? spec.taskType : undefined;
  }

  get variables(): Variables {
    return this.#inlineCall?.variables ?? variablesOf(this.simulation.state, this.created.tokenId);
  }

  /** What an inline task's stretch has done so far. */
  get progress(): Accepted | undefined {
    return this.#inlineCall?.progress();
  }

  get canRun(): boolean {
    if (this.spec.kind === 'user' || this.incident || this.retryAt !== undefined) return false;
    if (this.spec.inline && !this.#inlineCall) return true;
    return !!this.#config && !isUndoneLater(this.simulation.state, this.created.tokenId);
  }

  get hasHandler(): boolean {
    return !!this.#config;
  }

  change(changes: Partial<TaskFields>): void {
    Object.assign(this, { spec: { ...this.spec, ...changes } });
  }

  /** After a migration. As in production, a stretch that now begins with another handler is run anew. */
  carry(carried: <Placed extends Place>(at: Placed) => Placed): void {
    this.created = carried(this.created);
    const { tokenId, elementId, modelKey } = this.created;
    if (this.incident)
      this.incident = { ...this.incident, elementId: carried({ ...this.incident, modelKey }).elementId };
    if (this.spec.kind !== 'automatic' || !this.spec.inline) return;
    this.#restart();
    if (this.#inlineCall?.elementId === elementId && this.taskType === this.spec.taskType) return;
    this.simulation.tasks.delete(tokenId);
    this.simulation.enqueue({ type: 'Continue', tokenId });
  }

  /** Calls its handler once. */
  async run(): Promise<void> {
    const [call, config] = [this.#call, this.#config];
    if (!call || !config) return this.#replay();
    const { context, world, thrown, watchdog } = this.simulation;
    const { caseId, businessKey } = context;
    watchdog.count(call.elementId, 'called its handler');
    const key = idFrom(caseId, this.created.tokenId, this.#results.length);
    const about = { key, tenant: world.tenant, caseId, businessKey, caseType: world.model.id, attempt: this.#attempt };
    const outcome = await callHandler(
      { timeoutMs: config.timeoutMs, handler: world.keyring.equip(config) },
      call,
      about,
      context.limits,
    );
    if (!('failure' in outcome)) return void this.end(outcome);
    if ('cause' in outcome) thrown.note(`handler "${call.spec.taskType}"`, outcome.cause);
    this.#failAttempt(outcome);
  }

  /** Returns why not, if a person may not end their task in this way. */
  end(result: TaskResult, completedBy?: string): Failure | undefined {
    const call = this.#inlineCall;
    this.incident = undefined;
    this.retryAt = undefined;
    if (call) {
      this.#results.push({ callId: call.callId, ...result });
      this.#inlineCall = this.#rehearsal?.next(result).value ?? undefined;
      return undefined;
    }
    const refusal = this.simulation.apply({
      type: 'CompleteTask',
      tokenId: this.created.tokenId,
      ...result,
      completedBy,
    });
    if (this.spec.kind === 'user') return refusal;
    this.#kept = refusal && isMisfit(refusal) ? result : undefined;
    this.incident = refusal && { elementId: this.elementId, ...refusal };
    return undefined;
  }

  /** Its attempts have run out. */
  giveUp({ failure: { code, message, fix }, permanent, cause }: FailedAttempt): void {
    const unavailable = { code: UNAVAILABLE, message };
    const isCaught = this.#inlineCall?.catches(UNAVAILABLE) ?? catches(this.#at, { kind: 'error', ...unavailable });
    const error = errorForFailure(this.#at, message) ?? (isCaught && !permanent ? unavailable : undefined);
    this.retryAt = undefined;
    this.#kept = undefined;
    if (error) this.end({ variables: {}, error });
    else this.incident = { elementId: this.elementId, code, message, fix, ...(cause !== undefined && { cause }) };
  }

  /** Ends its incident, and gives it fresh attempts. */
  retry(correction?: Edit): void {
    const kept = this.#kept;
    if (kept) return void this.end({ ...kept, variables: edited(kept.variables, correction ?? { variables: {} }) });
    if (correction && this.#inlineCall)
      this.simulation.apply({ type: 'Correct', tokenId: this.created.tokenId, correction });
    this.incident = undefined;
    this.#failures = 0;
    this.beginAttempt();
  }

  /** As in production, all the handlers of an inline stretch are called again. */
  beginAttempt(): void {
    this.retryAt = undefined;
    this.#attempt++;
    this.#restart();
  }

  /** The default back-off is skipped: it is a setting of the servers, and no part of the model under test. */
  #failAttempt(failed: FailedAttempt): void {
    const { attempts = DEFAULT_ATTEMPTS, delaysMs = [] } = (this.spec.kind === 'automatic' && this.spec.retry) || {};
    const delayMs = Math.max(delaysMs[this.#failures++] ?? delaysMs.at(-1) ?? 0, failed.failure.retryAfterMs ?? 0);
    const isLast = failed.permanent || this.#failures >= attempts;
    if (isLast || errorForFailure(this.#at, failed.failure.message)) this.giveUp(failed);
    else if (delayMs) this.retryAt = this.simulation.context.now + delayMs;
    else this.beginAttempt();
  }

  #restart(): void {
    if (this.spec.kind !== 'automatic' || !this.spec.inline) return;
    const { model, state, context, tokenId } = this.#at;
    this.#results = [];
    this.#rehearsal = rehearse(model, state, tokenId, context);
    this.#inlineCall = this.#rehearsal.next().value ?? undefined;
  }

  #replay(): void {
    const { tokenId } = this.created;
    this.simulation.tasks.delete(tokenId);
    this.simulation.apply({ type: 'Continue', tokenId, results: this.#results });
  }

  get #call(): Call | undefined {
    const { spec } = this;
    return spec.kind === 'automatic' && !spec.inline ? callOf(this.#at, spec) : this.#inlineCall;
  }

  get #config(): TaskEntry | undefined {
    const { taskType } = this;
    return taskType === undefined ? undefined : this.simulation.world.tasks.get(taskType);
  }

  get #at(): TaskAt {
    const { world, state, context } = this.simulation;
    return { model: world.model, state, context, tokenId: this.created.tokenId };
  }
}
