import { expect } from 'vitest';
import {
  type CaseState,
  DEFAULT_LIMITS,
  type EngineCommand,
  type EngineEvent,
  type InlineCall,
  type InlineResult,
  type Model,
  planOf,
  rehearse,
  type Step,
  type StepContext,
  startCase,
  step,
  subscriptionsOf,
  type TaskResult,
  type TokenId,
  type Variables,
  variablesOf,
} from '../../engine/index.js';
import { isSameJson } from '../../engine/json-values.js';
import { type Migration, migrate } from '../../engine/migration/migrate.js';
import { moveTokens, type TokenMove } from '../../engine/migration/move-tokens.js';
import type { ModelBuilder } from './model-builder.js';

export const catalogOf = (models: Model[]): StepContext['catalog'] => ({
  find: (wanted) => models.find(({ id }) => id === wanted.id)?.id,
  get: (key) => models.find(({ id }) => id === key) as Model,
});

export const CONTEXT: StepContext = {
  now: Date.parse('2026-01-05T09:00:00Z'),
  caseId: 'case-1',
  businessKey: null,
  timeZone: 'UTC',
  functions: new Map(),
  catalog: catalogOf([]),
  limits: DEFAULT_LIMITS,
};

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** Stores and loads as jsonb does, keys in another order, and freezes the result so that any mutation throws. */
export function restore<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_key, part) => {
    if (typeof part !== 'object' || part === null) return part;
    return Object.freeze(Array.isArray(part) ? part : Object.fromEntries(Object.entries(part).reverse()));
  });
}

export interface Surroundings extends Partial<StepContext> {
  /** The processes that it may call, besides itself. */
  called?: ModelBuilder[];
}

export async function start(builder: ModelBuilder, dossier: Variables = {}, surroundings: Surroundings = {}) {
  const { called = [], ...context } = surroundings;
  const models = await Promise.all([builder, ...called].map((each) => each.build()));
  return new TestCase(models[0] as Model, dossier, { ...CONTEXT, catalog: catalogOf(models), ...context });
}

type EventOf<Type extends EngineEvent['type']> = EngineEvent & { type: Type };

/** The trace is made of a step's changes, so every step of every test must account for all that it did to the dossier. */
function checkChanges(dossier: Variables, { state, changes }): void {
  const fields = new Map(Object.entries(dossier));
  for (const { name, before, after } of changes.flatMap(({ variables }) => variables)) {
    if (!isSameJson(fields.get(name), before)) throw new Error(`A change to "${name}" begins with another value.`);
    if (after === undefined) fields.delete(name);
    else fields.set(name, after);
  }
  if (!isSameJson(Object.fromEntries(fields), state.dossier)) throw new Error('A change was not reported.');
}

const codesOf = ({ obstacles }): string[] => obstacles.map(({ elementId, code }) => `${elementId}: ${code}`);

const MAX_LAPS = 2000;

type Handle = (call: InlineCall) => TaskResult;

/** One case, which knows what it waits for as the store does: from the events alone. It is restored before each step. */
export class TestCase {
  state: CaseState;
  restoresState = true;
  #migrations = 0;
  readonly events: EngineEvent[] = [];
  readonly #waits = new Map<TokenId, EventOf<'TaskCreated' | 'Deferred' | 'Failed'>>();

  constructor(
    public model: Model,
    dossier: Variables = {},
    public context = CONTEXT,
  ) {
    const { state, events, changes } = startCase(model, { dossier }, context);
    checkChanges({}, { state, changes });
    this.state = state;
    this.#record(events);
  }

  /** The open tasks, the deferred save points and the failures that have not been retried. */
  get waits() {
    return [...this.#waits.values()];
  }

  get tasks() {
    return this.waits.filter((wait) => wait.type === 'TaskCreated');
  }

  get subscriptions() {
    return subscriptionsOf(this.state);
  }

  get open(): string[] {
    return this.tasks.map(({ elementId }) => elementId);
  }

  get plan() {
    return planOf(this.model, this.#load(), this.context);
  }

  get failures() {
    return this.eventsOf('Failed');
  }

  /** Each as `element: CODE`. */
  get incidents(): string[] {
    return this.waits.flatMap((wait) => (wait.type === 'Failed' ? `${wait.elementId}: ${wait.failure.code}` : []));
  }

  get passed(): string[] {
    return this.eventsOf('ElementCompleted').map(({ elementId }) => elementId);
  }

  eventsOf<Type extends EngineEvent['type']>(type: Type) {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  tokenAt(elementId: string): TokenId {
    const task = this.tasks.find((task) => task.elementId === elementId);
    if (task) return task.tokenId;
    throw new Error(`"${elementId}" is not open. The case has: ${[...this.open, ...this.incidents].join(', ')}.`);
  }

  seenBy(elementId: string): Variables {
    return variablesOf(this.state, this.tokenAt(elementId));
  }

  complete(elementId: string, variables: Variables = {}): Step {
    return this.send({ type: 'CompleteTask', tokenId: this.tokenAt(elementId), variables });
  }

  throwError(elementId: string, code: string, variables: Variables = {}): Step {
    return this.send({ type: 'CompleteTask', tokenId: this.tokenAt(elementId), variables, error: { code } });
  }

  /** Does a worker's part of an inline task, given by its element or its token, and gives the command that reports it. */
  rehearse(task: string | TokenId, handle: Handle = () => ({ variables: {} })) {
    const tokenId = typeof task === 'string' ? this.tokenAt(task) : task;
    const results: InlineResult[] = [];
    const calls = rehearse(this.model, this.#load(), tokenId, this.context);
    for (let call = calls.next(); !call.done; ) {
      const result = handle(call.value);
      results.push({ callId: call.value.callId, ...result });
      call = calls.next(result);
    }
    return { type: 'Continue', tokenId, results } as const;
  }

  /** Runs inline tasks until none is open, with each result by task type. Returns the calls that were made. */
  work(results: Record<string, TaskResult> = {}): InlineCall[] {
    const calls: InlineCall[] = [];
    const next = () => this.tasks.find(({ spec }) => 'inline' in spec);
    const handle: Handle = (call) => {
      calls.push(call);
      return results[call.spec.taskType] ?? { variables: {} };
    };
    for (let task = next(); task; task = next()) this.send(this.rehearse(task.tokenId, handle));
    return calls;
  }

  /** Lets the case come back from its queue until it waits for something else. Returns how often it went there. */
  drainQueue(): number {
    for (let laps = 0; ; laps++) {
      const deferred = this.waits.find(({ type }) => type === 'Deferred');
      if (!deferred) return laps;
      if (laps === MAX_LAPS) throw new Error('The case keeps going through its queue.');
      this.send({ type: 'Continue', tokenId: deferred.tokenId });
    }
  }

  deliver(name: string, variables: Variables = {}): Step {
    const match = this.subscriptions.find(({ trigger }) => trigger.kind === 'message' && trigger.name === name);
    return this.send({ type: 'Trigger', tokenId: match?.tokenId ?? -1, variables });
  }

  /** Earliest first. */
  get timers() {
    return this.subscriptions
      .flatMap(({ tokenId, trigger }) => (trigger.kind === 'timer' ? { tokenId, dueAt: trigger.dueAt } : []))
      .sort((left, right) => left.dueAt - right.dueAt);
  }

  /** Moves the clock without firing anything, as if the system had been down. */
  skipTo(now: number): void {
    this.context = { ...this.context, now: Math.max(now, this.context.now) };
  }

  /** Moves the clock from one due timer to the next. */
  advance(ms: number, afterEach = () => {}): void {
    const until = this.context.now + ms;
    for (let [next] = this.timers; next && next.dueAt <= until; [next] = this.timers) {
      this.skipTo(next.dueAt);
      expect(this.send({ type: 'Trigger', tokenId: next.tokenId }).kind).toBe('accepted');
      afterEach();
    }
    this.skipTo(until);
  }

  retry(): Step {
    return this.send({ type: 'Continue', tokenId: this.failures.at(-1)?.tokenId ?? -1 });
  }

  editDossier(variables: Variables): void {
    this.send({ type: 'SetVariables', variables });
  }

  send(command: EngineCommand): Step {
    const outcome = step(this.model, this.#load(), command, this.context);
    if (outcome.kind === 'accepted') {
      if (command.type === 'CompleteTask' || command.type === 'Continue') this.#waits.delete(command.tokenId);
      this.#adopt(outcome);
    }
    return outcome;
  }

  /** Returns the obstacles, each as `element: CODE`. */
  migrate(target: Model, options: Omit<Migration, 'modelKey'> = {}): string[] {
    const { find, get } = this.context.catalog;
    const modelKey = `${target.id} ${++this.#migrations}`;
    const catalog: StepContext['catalog'] = {
      find: (wanted, caller) => (wanted.id === target.id ? modelKey : find(wanted, caller)),
      get: (key) => (key === modelKey ? target : get(key)),
    };
    const outcome = migrate(this.model, this.#load(), { modelKey, ...options }, { ...this.context, catalog });
    if (outcome.kind === 'obstructed') return codesOf(outcome);
    this.#adopt(outcome.departure);
    for (const [tokenId, wait] of this.#waits) {
      const elementId = outcome.left.includes(wait.modelKey) && options.mapping?.[wait.elementId];
      if (elementId) this.#waits.set(tokenId, { ...wait, elementId });
    }
    [this.model, this.context] = [outcome.model, { ...this.context, catalog }];
    this.#adopt(outcome.arrival);
    return [];
  }

  /** Returns the obstacles, as `migrate` does. */
  move(move: TokenMove): string[] {
    const outcome = moveTokens(this.model, this.#load(), { shownAt: this.waits, ...move }, this.context);
    if (outcome.kind === 'obstructed') return codesOf(outcome);
    this.#adopt(outcome);
    return [];
  }

  #adopt(outcome): void {
    checkChanges(this.state.dossier, outcome);
    this.state = outcome.state;
    this.#record(outcome.events);
  }

  #load(): CaseState {
    return this.restoresState ? restore(this.state) : this.state;
  }

  #record(events: EngineEvent[]): void {
    for (const event of events) {
      this.events.push(event);
      if (event.type === 'Withdrawn') this.#waits.delete(event.tokenId);
      if (event.type !== 'TaskCreated' && event.type !== 'Deferred' && event.type !== 'Failed') continue;
      if (this.#waits.has(event.tokenId)) throw new Error(`Token ${event.tokenId} is to wait for two things at once.`);
      this.#waits.set(event.tokenId, event);
    }
  }
}
