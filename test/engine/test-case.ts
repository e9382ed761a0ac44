import { expect } from 'vitest';
import {
  type CaseState,
  type EngineCommand,
  type EngineEvent,
  type InlineCall,
  type InlineResult,
  type Model,
  rehearse,
  type Step,
  type StepContext,
  startCase,
  step,
  subscriptionsOf,
  type TaskResult,
  type Variables,
} from '../../engine/index.js';
import type { ModelBuilder } from './model-builder.js';

export const CONTEXT: StepContext = {
  now: Date.parse('2026-01-05T09:00:00Z'),
  caseId: 'case-1',
  businessKey: null,
  maxSteps: 10_000,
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

export const start = async (builder: ModelBuilder, dossier: Variables = {}) =>
  new TestCase(await builder.build(), dossier);

/** One case, which knows its tasks as the store does: from the events alone. It is restored before each step. */
export class TestCase {
  state: CaseState;
  restoresState = true;
  readonly events: EngineEvent[] = [];
  readonly #tasks = new Map<number, EngineEvent & { type: 'TaskCreated' }>();

  constructor(
    readonly model: Model,
    dossier: Variables = {},
    public context = CONTEXT,
  ) {
    const { state, events } = startCase(model, dossier, context);
    this.state = state;
    this.#record(events);
  }

  get tasks() {
    return [...this.#tasks.values()];
  }

  get subscriptions() {
    return subscriptionsOf(this.state);
  }

  get open(): string[] {
    return this.tasks.map(({ elementId }) => elementId);
  }

  get failures() {
    return this.eventsOf('Failed');
  }

  get passed(): string[] {
    return this.events.flatMap((event) => (event.type === 'ElementCompleted' ? event.elementId : []));
  }

  eventsOf<Type extends EngineEvent['type']>(type: Type) {
    return this.events.filter((event): event is EngineEvent & { type: Type } => event.type === type);
  }

  tokenAt(elementId: string): number {
    const task = this.tasks.find((task) => task.elementId === elementId);
    if (!task) throw new Error(`"${elementId}" is not open. Open: ${this.open.join(', ') || 'nothing'}.`);
    return task.tokenId;
  }

  complete(elementId: string, variables: Variables = {}): Step {
    return this.send({ type: 'CompleteTask', tokenId: this.tokenAt(elementId), variables });
  }

  throwError(elementId: string, code: string, variables: Variables = {}): Step {
    return this.send({ type: 'CompleteTask', tokenId: this.tokenAt(elementId), variables, error: { code } });
  }

  /** Does a worker's part of the inline task that is open at this element, and gives the command that reports it. */
  rehearse(elementId: string, handle: (call: InlineCall) => TaskResult = () => ({ variables: {} })) {
    const tokenId = this.tokenAt(elementId);
    const results: InlineResult[] = [];
    const calls = rehearse(this.model, restore(this.state), tokenId, this.context);
    for (let call = calls.next(); !call.done; ) {
      const result = handle(call.value);
      results.push({ elementId: call.value.elementId, ...result });
      call = calls.next(result);
    }
    return { type: 'Continue', tokenId, results } as const;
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
    const state = this.restoresState ? restore(this.state) : this.state;
    if (this.restoresState) expect(state).toStrictEqual(this.state);
    const outcome = step(this.model, state, command, this.context);
    if (outcome.kind === 'accepted') {
      this.state = outcome.state;
      if ('tokenId' in command) this.#tasks.delete(command.tokenId);
      this.#record(outcome.events);
    }
    return outcome;
  }

  #record(events: EngineEvent[]): void {
    for (const event of events) {
      this.events.push(event);
      if (event.type === 'TaskCreated') this.#tasks.set(event.tokenId, event);
      if (event.type === 'ElementCancelled') this.#tasks.delete(event.tokenId);
    }
  }
}
