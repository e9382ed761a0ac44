import {
  type CaseState,
  type EngineCommand,
  type EngineEvent,
  type Model,
  type Step,
  type StepContext,
  startCase,
  step,
  type Variables,
} from '../../engine/index.js';
import type { ModelBuilder } from './model-builder.js';

export const CONTEXT: StepContext = {
  now: Date.parse('2026-01-05T09:00:00Z'),
  caseId: 'case-1',
  businessKey: null,
  maxSteps: 10_000,
};

export const start = async (builder: ModelBuilder, dossier: Variables = {}) =>
  new TestCase(await builder.build(), dossier);

/** One case, which knows its tasks as the store does: from the events alone. */
export class TestCase {
  state: CaseState;
  readonly events: EngineEvent[];
  readonly #completed = new Set<number>();

  constructor(
    readonly model: Model,
    dossier: Variables = {},
    readonly context = CONTEXT,
  ) {
    ({ state: this.state, events: this.events } = startCase(model, dossier, context));
  }

  get tasks() {
    return this.eventsOf('TaskCreated').filter(({ tokenId }) => !this.#completed.has(tokenId));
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

  retry(): Step {
    return this.send({ type: 'Continue', tokenId: this.failures.at(-1)?.tokenId ?? -1 });
  }

  editDossier(variables: Variables): void {
    this.state = { ...this.state, dossier: { ...this.state.dossier, ...variables } };
  }

  send(command: EngineCommand): Step {
    const outcome = step(this.model, this.state, command, this.context);
    if (outcome.kind === 'accepted') {
      this.state = outcome.state;
      for (const event of outcome.events) this.events.push(event);
      if (command.type === 'CompleteTask') this.#completed.add(command.tokenId);
    }
    return outcome;
  }
}
