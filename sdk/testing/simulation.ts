import { variablesFrom } from '../../engine/handler-result.js';
import {
  type Accepted,
  type CaseState,
  DEFAULT_MESSAGE_TTL_MS,
  type EngineCommand,
  type EngineEvent,
  type Failure,
  type Model,
  type Start,
  type StepContext,
  type Subscription,
  startCase,
  step,
  subscriptionsOf,
  type TokenId,
  type Variables,
} from '../../engine/index.js';
import type { Config } from '../config.js';
import { OpenTask } from './open-task.js';

/** What one case runs in. */
export interface World {
  readonly model: Model;
  readonly context: StepContext;
  readonly tasks: Partial<NonNullable<Config['tasks']>>;
  /** The ids of the elements that any case has entered, by process. */
  readonly entered: Map<string, Set<string>>;
}

export interface Incident extends Failure {
  readonly elementId: string;
}

/** In production a case that never comes to rest just goes on. A test must end. */
const MAX_STEPS_TO_REST = 200_000;

/** Does for one case what the store and the workers do, in memory and without the case lock. */
export class Simulation {
  state!: CaseState;
  context: StepContext;
  readonly tasks = new Map<TokenId, OpenTask>();
  /** Stretches that have failed. As in production, timers and messages wait behind them. */
  readonly failed = new Map<TokenId, Incident>();
  readonly events: EngineEvent[] = [];
  /** Messages that the case does not wait for yet. */
  buffered: { name: string; variables: Variables; expiresAt: number }[] = [];
  readonly #queue: EngineCommand[] = [];

  private constructor(readonly world: World) {
    this.context = world.context;
  }

  static async start(world: World, start: Omit<Start, 'dossier'> & { dossier: object }): Promise<Simulation> {
    const simulation = new Simulation(world);
    simulation.#adopt(startCase(world.model, { ...start, dossier: variablesFrom(start.dossier) }, world.context));
    await simulation.runUntil(world.context.now);
    return simulation;
  }

  /** Applies a command at once. Returns why not, if it does not fit the case. */
  apply(command: EngineCommand): Failure | undefined {
    const outcome = step(this.world.model, this.state, command, this.context);
    if (outcome.kind === 'rejected') return outcome.rejection;
    if (command.type === 'CompleteTask' || command.type === 'Continue') this.#forget(command.tokenId);
    this.#adopt(outcome);
    return undefined;
  }

  enqueue(command: EngineCommand): void {
    this.#queue.push(command);
  }

  sendMessage(name: string, variables: Variables): void {
    this.buffered.push({ name, variables, expiresAt: this.context.now + DEFAULT_MESSAGE_TTL_MS });
  }

  /** Runs all that can run. The clock moves from one due timer to the next, so a cycle fires for every period. */
  async runUntil(until: number): Promise<void> {
    for (let steps = 0; await this.#runOne(until); steps++) {
      if (steps > MAX_STEPS_TO_REST) throw new Error(`The case has not come to rest after ${MAX_STEPS_TO_REST} steps.`);
    }
    this.#setClock(until);
  }

  async #runOne(until: number): Promise<boolean> {
    if (this.failed.size > 0) return false;
    const command = this.#queue.shift() ?? this.#nextMessage();
    if (command) {
      this.apply(command);
      return true;
    }
    for (const task of this.tasks.values()) if (task.canRun) return task.run().then(() => true);
    const timer = this.#nextTimer();
    if (!timer || timer.dueAt > until) return false;
    this.#setClock(timer.dueAt);
    this.apply({ type: 'Trigger', tokenId: timer.tokenId });
    return true;
  }

  #nextMessage(): EngineCommand | undefined {
    for (const [index, { name, variables }] of this.buffered.entries()) {
      const awaits = ({ trigger }: Subscription) => trigger.kind === 'message' && trigger.name === name;
      const subscription = subscriptionsOf(this.state).find(awaits);
      if (!subscription) continue;
      this.buffered.splice(index, 1);
      return { type: 'Trigger', tokenId: subscription.tokenId, variables };
    }
    return undefined;
  }

  #nextTimer(): { tokenId: TokenId; dueAt: number } | undefined {
    return subscriptionsOf(this.state)
      .flatMap(({ tokenId, trigger }) => (trigger.kind === 'timer' ? { tokenId, dueAt: trigger.dueAt } : []))
      .sort((left, right) => left.dueAt - right.dueAt)[0];
  }

  #setClock(now: number): void {
    if (now > this.context.now) this.context = { ...this.context, now };
    this.buffered = this.buffered.filter(({ expiresAt }) => expiresAt > now);
  }

  #forget(tokenId: TokenId): void {
    this.tasks.delete(tokenId);
    this.failed.delete(tokenId);
  }

  #adopt({ state, events }: Accepted): void {
    this.state = state;
    for (const event of events) {
      this.events.push(event);
      if (event.type === 'ElementEntered')
        this.world.entered.get(event.processId ?? this.world.model.id)?.add(event.elementId);
      else if (event.type === 'TaskCreated') this.tasks.set(event.tokenId, new OpenTask(this, event));
      else if (event.type === 'TaskChanged') this.tasks.get(event.tokenId)?.change(event.changes);
      else if (event.type === 'Withdrawn' || event.type === 'TaskExpired') this.#forget(event.tokenId);
      else if (event.type === 'Deferred') this.#queue.push({ type: 'Continue', tokenId: event.tokenId });
      else if (event.type === 'Failed')
        this.failed.set(event.tokenId, { elementId: event.elementId, ...event.failure });
    }
  }
}
