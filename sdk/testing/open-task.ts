import { isBpmnError, isPermanentFailure } from '../../engine/handler-errors.js';
import { givenTo, variablesFrom } from '../../engine/handler-result.js';
import {
  type Accepted,
  type Call,
  callOf,
  catches,
  DEFAULT_ATTEMPTS,
  type EngineEvent,
  errorForFailure,
  type Failure,
  type InlineCall,
  type InlineResult,
  isUndoneLater,
  rehearse,
  type TaskAt,
  type TaskFields,
  type TaskResult,
  type TaskSpec,
  UNAVAILABLE,
  type Variables,
  variablesOf,
} from '../../engine/index.js';
import type { TaskHandler } from '../../streams/worker/handler.types.js';
import type { Incident, Simulation } from './simulation.js';

type Created = Extract<EngineEvent, { type: 'TaskCreated' }>;

/** A task of a simulated case. An inline one stands for its whole stretch, and shows as the handler that comes next. */
export class OpenTask {
  spec: TaskSpec;
  incident: Incident | undefined;
  #attempt = 1;
  /** For an inline task: the results so far, and the call after them. */
  #results: InlineResult[] = [];
  #rehearsal: Generator<InlineCall, void, TaskResult> | undefined;
  #inlineCall: InlineCall | undefined;

  constructor(
    readonly simulation: Simulation,
    readonly created: Created,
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
    if (this.spec.kind === 'automatic' && this.spec.inline && !this.#inlineCall) return true;
    return !this.incident && !!this.#handler && !isUndoneLater(this.simulation.state, this.created.tokenId);
  }

  change(changes: Partial<TaskFields>): void {
    Object.assign(this, { spec: { ...this.spec, ...changes } });
  }

  /** Calls its handler once. Attempts follow each other at once, without moving the clock. */
  async run(): Promise<void> {
    const [call, handler] = [this.#call, this.#handler];
    if (!call || !handler) return this.#replay();
    const { caseId, businessKey } = this.simulation.context;
    const key = `${caseId}/${this.created.tokenId}/${this.#results.length}`;
    const about = { key, caseId, businessKey, caseType: this.simulation.world.model.id, attempt: this.#attempt };
    let result: TaskResult;
    try {
      const returned = await handler({ ...givenTo(call), ...about, signal: new AbortController().signal });
      result = { variables: variablesFrom(returned, call.spec.resultVariable) };
    } catch (error) {
      if (!isBpmnError(error)) return this.#failAttempt(error);
      result = { variables: variablesFrom(error.variables), error: { code: error.code, message: error.message } };
    }
    this.end(result);
  }

  /** Returns why not, if a person may not end their task in this way. */
  end(result: TaskResult, completedBy?: string): Failure | undefined {
    const call = this.#inlineCall;
    this.incident = undefined;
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
    this.incident = refusal && { elementId: this.elementId, ...refusal };
    return undefined;
  }

  /** Its attempts have run out. */
  fail(message: string, isPermanent = false): void {
    const unavailable = { code: UNAVAILABLE, message };
    const isCaught = this.#inlineCall?.catches(UNAVAILABLE) ?? catches(this.#at, { kind: 'error', ...unavailable });
    const error = errorForFailure(this.#at, message) ?? (isCaught && !isPermanent ? unavailable : undefined);
    if (error) this.end({ variables: {}, error });
    else
      this.incident = {
        elementId: this.elementId,
        code: 'HANDLER_FAILED',
        message,
        fix: 'Mend the handler, then retry.',
      };
  }

  /** As in production, all the handlers of an inline stretch are called again. */
  retry(): void {
    this.incident = undefined;
    this.#attempt++;
    this.#restart();
  }

  #failAttempt(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    const attempts = (this.spec.kind === 'automatic' && this.spec.retry?.attempts) || DEFAULT_ATTEMPTS;
    const isLast = isPermanentFailure(error) || this.#attempt % attempts === 0 || errorForFailure(this.#at, message);
    if (isLast) this.fail(message, isPermanentFailure(error));
    else this.retry();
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

  get #handler(): TaskHandler | undefined {
    const { tasks } = this.simulation.world;
    const task = this.taskType !== undefined && Object.hasOwn(tasks, this.taskType) ? tasks[this.taskType] : undefined;
    return typeof task === 'object' ? task.handler : task;
  }

  get #at(): TaskAt {
    const { world, state, context } = this.simulation;
    return { model: world.model, state, context, tokenId: this.created.tokenId };
  }
}
