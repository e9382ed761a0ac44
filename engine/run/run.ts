import type {
  Accepted,
  CaseState,
  DossierChange,
  EngineEvent,
  Instant,
  Place,
  StepContext,
  TokenId,
} from '../contract.js';
import { behaviourOf, type Element } from '../elements/index.js';
import { EXPRESSION_LIMIT_MS, TimeBudget } from '../expressions/time-budget.js';
import { callNamesOf } from '../migration/call-names.js';
import { renamed } from '../migration/renaming.js';
import type { FlowNode, Model, SavePoint } from '../model/model.js';
import type { LogEntry } from '../process-log.js';
import { isMove, type Move, type PlanRecord, type ProcessState, ROOT_ID, type Token, type Wait } from '../state.js';
import { Answers } from './answers.js';
import { Data } from './data.js';
import { TokenEnvironment } from './environment.js';
import { StepCount } from './step-count.js';
import { Tokens } from './tokens.js';

/** A case during one step: a working copy of its state, and which of its tokens move when. */
export class Run {
  readonly tokens: Tokens;
  readonly data: Data;
  readonly steps: StepCount;
  readonly answers = new Answers();
  /** The elements import the files beside this one, which therefore reach them through the run and not by an import. */
  readonly behaviourOf = behaviourOf;
  readonly budget = new TimeBudget(EXPRESSION_LIMIT_MS);
  /** The tokens that stand at a save point and go on in this step, in order. Each begins a stretch. */
  readonly savePoints: TokenId[] = [];
  /** The scopes in which a token has moved or died since their inclusive joins were last checked. */
  readonly unsettled = new Set<TokenId>();
  /** Only ever added to. Token ids are not reused, so what a rollback leaves behind is dropped with the ended ones. */
  collections: ProcessState['collections'];
  /** The token that began the current stretch. */
  origin: Token | undefined;
  /** The current stretch's clock. It stands still, except while a handler runs. */
  now: Instant;
  /** When the current move began. One that is made again with a handler's result keeps that time. */
  moveBeganAt: Instant;
  /** How many random numbers the current stretch has drawn. */
  draws = 0;
  /** The size of the tokens' data when it was last measured, and of all that they were given since. */
  keptBytesAtMost = 0;
  /** Whether a person or an event began this step, as against the case's own automatic work. */
  isPrompted = false;
  /** The tokens yet to move in this stretch. A stack, so that one runs on until it waits before the next moves. */
  readonly #agenda: TokenId[] = [];
  readonly #events: EngineEvent[] = [];
  readonly #changes: DossierChange[] = [];
  readonly #callNames: ProcessState['callNames'];
  #status: CaseState['status'];
  /** How far the dossier's journal has been reported. */
  #reportedCount = 0;
  /** Outlives the token of the case's own process. */
  #lastRecord: PlanRecord | undefined;
  #heldTasks: ReadonlySet<TokenId> | undefined;

  constructor(
    readonly model: Model,
    state: CaseState,
    readonly context: StepContext,
  ) {
    this.tokens = new Tokens(state.process);
    this.data = new Data(this.tokens, state.dossier);
    this.steps = new StepCount(this.tokens, context.limits.stepsPerTransaction, state.process.steps);
    this.collections = state.process.collections;
    this.#callNames = state.process.callNames;
    this.now = context.now;
    this.moveBeganAt = context.now;
    this.#status = state.status;
  }

  modelOf({ modelKey }: Token): Model {
    return modelKey === undefined ? this.model : this.context.catalog.get(modelKey);
  }

  elementOf(token: Token): Element {
    const model = this.modelOf(token);
    const element = model.elements.get(token.elementKey);
    if (!element) throw new Error(`The case stands at "${token.elementKey}", which model "${model.id}" does not have.`);
    return element;
  }

  placeOf(token: Token): Place {
    const elementId = this.elementOf(token).id;
    return token.modelKey === undefined ? { elementId } : { elementId, modelKey: token.modelKey };
  }

  /** What the calls of an element or a flow are named after: its id, or the one that it had before a migration. */
  callNameOf(token: Token, id: string): string {
    return this.#callNames ? renamed(callNamesOf(this.#callNames, this.modelOf(token).id), id) : id;
  }

  environmentOf(token: Token): TokenEnvironment {
    return new TokenEnvironment(this, token);
  }

  /** Whether a person has started the token's task, or its result is on its way. */
  isHeld({ id, phase }: Token): boolean {
    if (phase !== 'task') return false;
    this.#heldTasks ??= this.context.heldTasks?.();
    return this.#heldTasks?.has(id) ?? false;
  }

  emit(event: EngineEvent): void {
    this.#events.push(event);
  }

  /** Adds a visit's beginning or end to the history. */
  report(type: `Element${'Entered' | 'Completed' | 'Cancelled'}`, token: Token, element: FlowNode): void {
    if (element.isHidden) return;
    const event: EngineEvent = { type, elementId: element.id, elementType: element.type, visit: token.id };
    const at = type === 'ElementEntered' ? this.moveBeganAt : this.now;
    if (token.modelKey !== undefined) event.modelKey = token.modelKey;
    if (at !== this.context.now) event.at = at;
    this.emit(event);
  }

  /** Tells what has changed in the dossier since this was last called, as the token's doing. */
  reportChanges(token?: Token): void {
    const { dossier } = this.data;
    if (dossier.changeCount === this.#reportedCount) return;
    const variables = dossier.changesSince(this.#reportedCount);
    this.#reportedCount = dossier.changeCount;
    const origin = token && Object.assign(this.placeOf(token), { tokenId: token.id });
    this.#changes.push(Object.assign({ variables }, origin, this.#ownTime()));
  }

  /** Adds lines to the timeline. Like all events, they are undone with their stretch. */
  log(token: Token, entries: readonly LogEntry[] = []): void {
    for (const { text, isPublic } of entries) {
      this.emit({ type: 'Logged', ...this.placeOf(token), visit: token.id, ...this.#ownTime(), text, isPublic });
    }
  }

  #ownTime(): { at: Instant } | undefined {
    return this.now === this.context.now ? undefined : { at: this.now };
  }

  /** The token makes this move next, within the current stretch. */
  proceed(token: Token, move: Move): void {
    this.tokens.setPhase(token.id, move);
    this.#agenda.push(token.id);
  }

  /** New tokens move next, the first one first, but each stops if the model puts a save point before its element. */
  start(tokens: readonly Token[]): void {
    const moving: TokenId[] = [];
    for (const token of tokens) {
      const savePoint = token.phase === 'entering' ? this.elementOf(token).before : undefined;
      if (savePoint) this.stopAtSavePoint(token, 'entering', savePoint);
      else moving.push(token.id);
    }
    while (moving.length > 0) this.#agenda.push(moving.pop() as TokenId);
  }

  /** The token makes this move in a stretch of its own: after the current one, or on `Continue` if it is deferred. */
  stopAtSavePoint(token: Token, move: Move, savePoint?: SavePoint): void {
    this.tokens.setPhase(token.id, move);
    if (!savePoint?.defers) {
      this.savePoints.push(token.id);
      return;
    }
    this.tokens.update(token.id, { isDeferred: true });
    this.emit({ type: 'Deferred', tokenId: token.id, ...this.placeOf(token), ...(savePoint.isBulk && { bulk: true }) });
  }

  /** Puts a save point before each token that was about to move. They keep their turn. */
  stopAll(): void {
    for (const id of this.#agenda.splice(0)) this.savePoints.unshift(id);
  }

  wait(token: Token, phase: Wait): void {
    this.tokens.setPhase(token.id, phase);
  }

  remove(token: Token): void {
    if (token.id === ROOT_ID) this.#lastRecord = this.tokens.latest(token).record;
    this.tokens.remove(token.id);
    if (token.scopeId !== undefined && this.modelOf(token).hasInclusiveJoins) this.unsettled.add(token.scopeId);
  }

  endCase(status: 'completed' | 'cancelled'): void {
    this.#status = status;
    this.emit({ type: status === 'completed' ? 'CaseCompleted' : 'CaseCancelled' });
  }

  /** Passes over tokens that were removed, or made to wait, while they awaited their turn. */
  nextToMove(): Token | undefined {
    while (this.#agenda.length > 0) {
      const token = this.tokens.find(this.#agenda.pop());
      if (token && isMove(token.phase)) return token;
    }
    return undefined;
  }

  /** Returns a function that undoes all that happens from now on. It may be called more than once. */
  checkpoint(): () => void {
    const { draws, data, tokens, savePoints } = this;
    const status = this.#status;
    const dossierCount = data.dossier.changeCount;
    const [reportedCount, reportCount] = [this.#reportedCount, this.#changes.length];
    const { changeCount } = tokens;
    const eventCount = this.#events.length;
    const agendaCount = this.#agenda.length;
    const savePointCount = savePoints.length;
    return () => {
      this.draws = draws;
      this.#status = status;
      data.dossier.rollBack(dossierCount);
      this.#reportedCount = reportedCount;
      this.#changes.length = reportCount;
      data.changes.length = 0;
      tokens.rollBack(changeCount);
      this.#events.length = eventCount;
      this.#agenda.length = agendaCount;
      savePoints.length = savePointCount;
    };
  }

  result(): Accepted {
    this.reportChanges();
    const all = Object.entries(this.collections);
    const needed = all.filter(([id]) => this.tokens.find(Number(id)));
    const collections = needed.length === all.length ? this.collections : Object.fromEntries(needed);
    const process = Object.assign(this.tokens.toState(), { collections }, this.steps.toState());
    if (this.#callNames && this.tokens.all.some(({ phase }) => isMove(phase)))
      Object.assign(process, { callNames: this.#callNames });
    if (this.#status !== 'active' && this.#lastRecord) Object.assign(process, { record: this.#lastRecord });
    const state = { status: this.#status, dossier: this.data.dossier.snapshot(), process };
    return { kind: 'accepted', state, events: this.#events, changes: this.#changes };
  }
}
