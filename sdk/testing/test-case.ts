import { AssertionError } from 'node:assert';
import { handlerFailed } from '../../engine/handler-outcome.js';
import {
  awaitedBy,
  type Edit,
  type Failure,
  planOf,
  type Start,
  type TaskFields,
  type UserSpec,
} from '../../engine/index.js';
import type { Variables } from '../../engine/json.js';
import type { Metadata } from '../../engine/metadata/metadata.js';
import type { Plan } from '../../engine/plan/plan.types.js';
import type { Awaited } from '../../engine/shown.types.js';
import { addDuration, parseDuration } from '../../engine/time/duration.js';
import { didYouMean } from '../nearest-name.js';
import type { Names } from '../register.js';
import { matchedIn } from './decide.js';
import { describe } from './describe.js';
import { differences, summaryOf, unknownElements } from './expectation.js';
import { givenData } from './given-data.js';
import type { AnyNames, Fields, Messages, Signals, TaskId } from './names.types.js';
import type { OpenTask } from './open-task.js';
import { migrateIn, moveIn } from './running-case.js';
import { isPassage, Simulation } from './simulation.js';
import type {
  Expectation,
  Incident,
  MigrationOptions,
  MoveOptions,
  OneOffOptions,
  TestTask,
} from './test-case.types.js';
import type { TestProject } from './test-project.types.js';
import { NeverRests } from './watchdog.js';
import { releases, type World } from './world.js';

const NOT_AWAITED = 'The action before this has not ended. Put "await" before it.';

/** One case in memory. Each action names the element of the oldest such open task, and runs the case until it waits. */
export class TestCase<Dossier = Variables, Types extends Names = AnyNames<Dossier>> {
  readonly #simulation: Simulation;
  #isRunning = false;

  private constructor(world: World) {
    this.#simulation = new Simulation(world);
  }

  /** @internal Tests start cases through their project. */
  static start(world: World, start: Start): Promise<TestCase> {
    const subject = new TestCase(world);
    return subject.#act(() => subject.#simulation.start(start));
  }

  get status(): 'active' | 'completed' | 'cancelled' {
    return this.#simulation.state.status;
  }

  get now(): Date {
    return new Date(this.#simulation.context.now);
  }

  /** While an inline task is open, this includes what its stretch has set so far. */
  get dossier(): Dossier {
    return structuredClone((this.#progress?.state ?? this.#simulation.state).dossier) as Dossier;
  }

  /** The element ids of the open tasks, oldest first. */
  get open(): string[] {
    return this.#tasks.map(({ elementId }) => elementId);
  }

  get incidents(): Incident[] {
    const { failed, derived, world } = this.#simulation;
    const ofMetadata = derived.failure ? [{ elementId: world.model.id, ...derived.failure }] : [];
    const ofSteps = [...failed.values()].map(({ modelKey: _, ...incident }) => incident);
    return [...ofSteps, ...this.#tasks.flatMap(({ incident }) => incident ?? []), ...ofMetadata];
  }

  /** The timers, messages and signals that it waits for, oldest first. */
  get subscriptions(): Awaited[] {
    return awaitedBy(this.#simulation.state);
  }

  /** The title, labels, people and links that the model derives from the dossier. */
  get metadata(): Metadata {
    return structuredClone(this.#simulation.derived.metadata);
  }

  /** The ids of the elements that have completed, in order. A multi-instance shows once for each instance. */
  get passed(): string[] {
    const pending = this.#progress?.events.filter(isPassage) ?? [];
    return [...this.#simulation.passed, ...pending.map(({ elementId }) => elementId)];
  }

  /** What its models and handlers have added to the timeline, in order. */
  get log(): string[] {
    const pending = this.#progress?.events.flatMap((event) => (event.type === 'Logged' ? event.text : [])) ?? [];
    return [...this.#simulation.log, ...pending];
  }

  /** For each table that it has evaluated, by the decision's id: the rules that matched last time, counted from 1. */
  get matched(): Record<string, number[]> {
    const pending = this.#progress?.events.filter((event) => event.type === 'DecisionEvaluated') ?? [];
    return matchedIn([...this.#simulation.matches, ...pending]);
  }

  /** The messages and signals that it has thrown for other cases, in order. */
  get sent(): { kind: 'message' | 'signal'; name: string; correlationKey: string | null; payload: Variables }[] {
    const { sent } = this.#simulation;
    return structuredClone(
      sent.map(({ kind, name, key = null, payload }) => ({ kind, name, correlationKey: key, payload })),
    );
  }

  /** The phases, tasks and milestones, each with its status and the conditions that are not met. */
  get plan(): Plan {
    const { world, state, context } = this.#simulation;
    return planOf(world.model, state, context);
  }

  task(elementId: TaskId<Types>): TestTask {
    const { spec, created, taskType = null, variables } = this.#taskAt(elementId);
    // A listener's changes are laid over the spec, and may include the name.
    const offer: Partial<UserSpec & Pick<TaskFields, 'name'>> = spec.kind === 'user' ? spec : {};
    const {
      name = created.name,
      assignee = null,
      candidateUsers = [],
      candidateGroups = [],
      priority = null,
      formKey = null,
    } = offer;
    const dueAt = offer.dueAt ? new Date(offer.dueAt) : null;
    return structuredClone({
      elementId,
      taskType,
      dossier: variables,
      name,
      assignee,
      candidateUsers,
      candidateGroups,
      priority,
      dueAt,
      formKey,
    });
  }

  /** `by` is who hands in a user task, which its listeners see as its assignee. */
  complete<Id extends TaskId<Types>>(
    elementId: Id,
    dossier?: Types['tasks'][Id]['output'],
    by?: string,
  ): Promise<this> {
    return this.#act(() => this.#taskAt(elementId).end({ variables: this.#data(dossier) }, by));
  }

  throwError<Id extends TaskId<Types>>(
    elementId: Id,
    code: Types['tasks'][Id]['errors'],
    dossier?: Types['tasks'][Id]['output'],
    message?: string,
  ): Promise<this> {
    return this.#act(() => this.#taskAt(elementId).end({ variables: this.#data(dossier), error: { code, message } }));
  }

  /** An automatic task's attempts run out. It gets an incident, unless the model catches `caseline:unavailable`. */
  fail(elementId: TaskId<Types>, message = 'The test failed the task.'): Promise<this> {
    return this.#act(() => {
      const task = this.#taskAt(elementId);
      if (!task.taskType) throw this.#failure(`"${elementId}" is a user task, and only an automatic task can fail.`);
      task.giveUp({ failure: handlerFailed(task.taskType, message), permanent: false });
    });
  }

  escalate<Id extends TaskId<Types>>(
    elementId: Id,
    code: string,
    dossier?: Types['tasks'][Id]['output'],
  ): Promise<this> {
    return this.#act(() => {
      const { tokenId } = this.#taskAt(elementId).created;
      return this.#simulation.apply({ type: 'Escalate', tokenId, code, variables: this.#data(dossier) });
    });
  }

  /** If the case does not wait for it yet, it is kept for an hour. Without a key, its name alone counts. */
  message<Name extends keyof Messages<Dossier> & string>(
    name: Name,
    payload?: Messages<Dossier>[Name],
    correlationKey?: string,
  ): Promise<this> {
    return this.#act(() => this.#simulation.sendMessage(name, this.#data(payload), correlationKey));
  }

  signal<Name extends keyof Signals<Dossier> & string>(name: Name, payload?: Signals<Dossier>[Name]): Promise<this> {
    return this.#act(() => this.#simulation.enqueue({ type: 'Signal', name, variables: this.#data(payload) }));
  }

  /** Edits the dossier, as an operator does. */
  set(dossier: Fields<Dossier>, remove: string[] = []): Promise<this> {
    return this.#act(() =>
      this.#simulation.apply({ type: 'SetVariables', variables: this.#data(dossier), removed: remove }),
    );
  }

  /** Adds a one-off task. Its element id is `caseline:one-off`. */
  addTask(name: string, { phase, required = false }: OneOffOptions = {}): Promise<this> {
    const task = { name, isRequired: required, ...(phase !== undefined && { phase: { elementId: phase } }) };
    return this.#act(() => this.#simulation.apply({ type: 'AddTask', spec: { kind: 'user' }, ...task }));
  }

  /** Retries every incident. Data corrects a result that was kept, or what the steps that were rolled back write. */
  retry(dossier: Fields<Dossier> = {}, remove: string[] = []): Promise<this> {
    return this.#act(() => {
      const simulation = this.#simulation;
      const correction = { variables: this.#data(dossier), removed: remove };
      const isCorrected = Object.keys(dossier).length + remove.length > 0;
      if (this.incidents.length === 0) throw this.#failure('There is no incident to retry.');
      for (const task of this.#tasks) if (task.incident) task.retry(isCorrected ? correction : undefined);
      for (const tokenId of [...simulation.failed.keys()]) {
        if (isCorrected) simulation.apply({ type: 'Correct', tokenId, correction });
        simulation.apply({ type: 'Continue', tokenId });
      }
    });
  }

  /** Takes the case to the version of its process that the other project has, whose handlers then serve it too. */
  async migrate<Next>(to: TestProject<Next>, options: MigrationOptions = {}): Promise<TestCase<Next>> {
    const release = await releases.get(to)?.();
    if (!release) throw new Error('Give "migrate" the project with the new version, as "testProject" has made it.');
    await this.#act(() => migrateIn(this.#simulation, release, options, this.#editIn(options)));
    return this as unknown as TestCase<Next>;
  }

  /** Cancels what waits at some elements and starts before others, as an operator does. */
  move(move: MoveOptions): Promise<this> {
    return this.#act(() => moveIn(this.#simulation, move, this.#editIn(move)));
  }

  cancel(): Promise<this> {
    return this.#act(() => this.#simulation.apply({ type: 'Cancel' }));
  }

  /** Moves the clock by an ISO 8601 duration such as `P14D`, and fires each timer at its time. */
  async advance(duration: string): Promise<this> {
    const { now, timeZone } = this.#simulation.context;
    const parsed = parseDuration(duration);
    const until = parsed ? addDuration(now, parsed, timeZone) : Number.NaN;
    if (!(until >= now))
      throw new Error(`"${duration}" is no ISO 8601 duration that leads forwards, such as P14D or PT30M.`);
    return this.#act(() => undefined, until);
  }

  /** Throws an `AssertionError` that shows where the case stands. */
  expect(expected: Expectation<Dossier, Types['elements']>): this {
    const counts = new Map<string, number>();
    for (const id of this.passed) counts.set(id, (counts.get(id) ?? 0) + 1);
    const actual = {
      status: this.status,
      open: this.open,
      dossier: this.dossier as Variables,
      metadata: this.metadata,
      incidents: this.incidents.map(({ elementId }) => elementId),
      passed: Object.fromEntries(counts),
      matched: this.matched,
      // A plan evaluates conditions, and so calls the project's functions.
      ...(expected.plan || expected.milestones ? summaryOf(this.plan) : { plan: {}, milestones: [] }),
    };
    const found = [
      ...unknownElements(Object.keys(expected.passed ?? {}), this.#simulation.world.models),
      ...differences(expected as Expectation, actual),
    ];
    if (found.length > 0 && this.#isRunning) found.push(NOT_AWAITED);
    if (found.length > 0) throw this.#failure(found.join('\n'), this.expect);
    return this;
  }

  /** Where the case stands. */
  toString(): string {
    return describe(this.#simulation, this);
  }

  /** An action returns why not, if the case refuses it. */
  async #act(action: () => unknown, until = this.#simulation.context.now): Promise<this> {
    if (this.#isRunning) throw new Error(NOT_AWAITED);
    this.#isRunning = true;
    try {
      const refusal = action() as Failure | undefined;
      if (refusal) throw this.#failure(refusal.message);
      await this.#simulation.runUntil(until);
      return this;
    } catch (error) {
      throw error instanceof NeverRests ? this.#failure(error.message) : error;
    } finally {
      this.#isRunning = false;
    }
  }

  #data(given: unknown = {}): Variables {
    return givenData(given as object, this.#simulation.context.limits);
  }

  #editIn({ dossier, remove }: MoveOptions): Edit | undefined {
    return (dossier || remove) && { variables: this.#data(dossier), removed: remove };
  }

  get #tasks(): OpenTask[] {
    return [...this.#simulation.tasks.values()];
  }

  get #progress() {
    for (const { progress } of this.#simulation.tasks.values()) if (progress) return progress;
    return undefined;
  }

  #taskAt(elementId: string): OpenTask {
    const task = this.#tasks.find((each) => each.elementId === elementId);
    if (!task) throw this.#failure(`No task is open at "${elementId}".${didYouMean(elementId, new Set(this.open))}`);
    return task;
  }

  #failure(message: string, stackStartFn?: (expected: never) => unknown): AssertionError {
    return new AssertionError({ message: `${message}\n\n${this}`, stackStartFn });
  }
}
