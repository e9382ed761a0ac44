import { AssertionError } from 'node:assert';
import type { Match } from '../../engine/decisions/decision.js';
import {
  type Accepted,
  awaits,
  type CaseState,
  DEFAULT_MESSAGE_TTL_MS,
  type Derived,
  deriveMetadata,
  type EngineCommand,
  type EngineEvent,
  type Failure,
  misfitAtStart,
  NEVER,
  type Place,
  type Sent,
  type Start,
  type StepContext,
  type Subscription,
  startCase,
  step,
  subscriptionsOf,
  type TokenId,
  type Variables,
} from '../../engine/index.js';
import { OpenTask } from './open-task.js';
import type { Incident } from './test-case.types.js';
import { ThrownErrors } from './thrown-errors.js';
import { Watchdog } from './watchdog.js';
import type { World } from './world.js';

/** Does for one case what the store and the workers do, in memory and without the case lock. */
export class Simulation {
  state!: CaseState;
  context: StepContext;
  /** What the model derives. No other case exists here, so a link to one is taken on trust. */
  derived: Derived = { metadata: {} };
  readonly tasks = new Map<TokenId, OpenTask>();
  /** Stretches that have failed. As in production, timers and messages wait behind them. */
  readonly failed = new Map<TokenId, Incident & Place>();
  /** The elements that have completed, in order. */
  readonly passed: string[] = [];
  readonly matches: Match[] = [];
  readonly log: string[] = [];
  readonly thrown = new ThrownErrors();
  watchdog: Watchdog;
  /** Messages that the case does not wait for yet. */
  buffered: { name: string; key?: string; variables: Variables; expiresAt: number }[] = [];
  readonly sent: Sent[] = [];
  readonly #queue: EngineCommand[] = [];

  constructor(public world: World) {
    this.context = { ...world.context, functions: this.thrown.watching(world.context.functions) };
    this.watchdog = new Watchdog(world.context.limits);
  }

  start(start: Start): void {
    const misfit = start.startId ? undefined : misfitAtStart(this.world.model, start, this.context);
    if (misfit) throw new AssertionError({ message: `The case was not started. ${misfit.message}` });
    this.adopt(startCase(this.world.model, start, this.context));
  }

  /** Applies a command at once. Returns why not, if it does not fit the case. */
  apply(command: EngineCommand): Failure | undefined {
    const outcome = step(this.world.model, this.state, command, this.context);
    if (outcome.kind === 'rejected') return outcome.rejection;
    if (command.type === 'CompleteTask' || command.type === 'Continue') this.#forget(command.tokenId);
    this.adopt(outcome);
    return undefined;
  }

  enqueue(command: EngineCommand): void {
    this.#queue.push(command);
  }

  sendMessage(name: string, variables: Variables, key?: string): void {
    this.buffered.push({ name, key, variables, expiresAt: this.context.now + DEFAULT_MESSAGE_TTL_MS });
  }

  /** Runs all that can run. The clock moves from one due timer to the next, so a cycle fires for every period. */
  async runUntil(until: number): Promise<void> {
    try {
      do {
        this.thrown.rethrowFailedAssertion();
        this.watchdog.watch(this.state);
      } while (await this.#runOne(until));
      this.#setClock(until);
    } finally {
      this.watchdog = new Watchdog(this.context.limits);
    }
  }

  async #runOne(until: number): Promise<boolean> {
    if (this.failed.size > 0) return false;
    const command = this.#queue.shift() ?? this.#nextMessage();
    if (command) {
      this.apply(command);
      return true;
    }
    for (const task of this.tasks.values()) if (task.canRun) return task.run().then(() => true);
    const alarm = this.#nextAlarm();
    if (alarm.dueAt > until || alarm.dueAt === NEVER) return false;
    this.#setClock(alarm.dueAt);
    alarm.ring();
    return true;
  }

  #nextMessage(): EngineCommand | undefined {
    for (const [index, { name, key, variables }] of this.buffered.entries()) {
      const subscription = subscriptionsOf(this.state).find(({ trigger }) =>
        awaits(trigger, { kind: 'message', name, key }),
      );
      if (!subscription) continue;
      this.buffered.splice(index, 1);
      return { type: 'Trigger', tokenId: subscription.tokenId, variables };
    }
    return undefined;
  }

  /** The earliest timer or retry. Of those that are due together, the oldest timer. */
  #nextAlarm(): { dueAt: number; ring(): void } {
    let next = { dueAt: NEVER, ring() {} };
    for (const subscription of subscriptionsOf(this.state)) {
      const { trigger } = subscription;
      if (trigger.kind === 'timer' && trigger.dueAt < next.dueAt) {
        next = { dueAt: trigger.dueAt, ring: () => this.#fire(subscription) };
      }
    }
    for (const task of this.tasks.values()) {
      const { retryAt = NEVER } = task;
      if (retryAt < next.dueAt) next = { dueAt: retryAt, ring: () => task.beginAttempt() };
    }
    return next;
  }

  #fire({ elementId, tokenId }: Subscription): void {
    this.watchdog.count(elementId, 'fired');
    this.apply({ type: 'Trigger', tokenId });
  }

  #setClock(now: number): void {
    if (now > this.context.now) this.context = { ...this.context, now };
    this.buffered = this.buffered.filter(({ expiresAt }) => expiresAt > now);
  }

  #forget(tokenId: TokenId): void {
    this.tasks.delete(tokenId);
    this.failed.delete(tokenId);
  }

  derive(): void {
    this.derived = deriveMetadata(this.world.model, { ...this.state, metadata: {} }, this.context);
  }

  adopt({ state, events }: Accepted): void {
    const hasNewDossier = state.dossier !== this.state?.dossier;
    this.state = state;
    if (hasNewDossier || events.some(({ type }) => type === 'MilestoneReached')) this.derive();
    this.world.follow?.(this.world.model, events);
    for (const event of events) {
      if (isPassage(event)) this.passed.push(event.elementId);
      else if (event.type === 'ElementEntered' || event.type === 'MilestoneReached') this.#enter(event);
      else if (event.type === 'TaskCreated') this.tasks.set(event.tokenId, new OpenTask(this, event));
      else if (event.type === 'TaskChanged') this.tasks.get(event.tokenId)?.change(event.changes);
      else if (event.type === 'Withdrawn' || event.type === 'TaskExpired') this.#forget(event.tokenId);
      else if (event.type === 'Deferred') this.#queue.push({ type: 'Continue', tokenId: event.tokenId });
      else if (event.type === 'Logged') this.log.push(event.text);
      else if (event.type === 'DecisionEvaluated') this.matches.push(event);
      else if (event.type === 'Sent') this.#send(event);
      else if (event.type === 'Failed')
        this.failed.set(event.tokenId, { elementId: event.elementId, modelKey: event.modelKey, ...event.failure });
    }
  }

  /** No other case exists here, but what has a key may be for this one. */
  #send(sent: Sent): void {
    const { kind, name, key, payload: variables } = sent;
    this.sent.push(sent);
    if (key === undefined) return;
    if (kind === 'message') this.sendMessage(name, variables, key);
    else this.enqueue({ type: 'Signal', name, key, variables });
  }

  #enter({ modelKey, elementId }: Place): void {
    const { model, coverage } = this.world;
    coverage.enter(modelKey === undefined ? model : this.context.catalog.get(modelKey), elementId);
    this.watchdog.count(elementId, 'was entered');
  }
}

/** A multi-instance counts once for each instance, and not once more for itself. */
export const isPassage = (event: EngineEvent): event is EngineEvent & { type: 'ElementCompleted' } =>
  event.type === 'ElementCompleted' && event.elementType !== 'multiInstanceBody';
