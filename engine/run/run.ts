import type { Accepted, CaseState, EngineEvent, StepContext, TokenId } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Environment } from '../expressions/expression.js';
import { TimeBudget } from '../expressions/time-budget.js';
import type { Variables } from '../json.js';
import { ownValue } from '../json-values.js';
import type { Flow, FlowNode, Model, SavePoint } from '../model/model.js';
import type { Move, Token, Wait } from '../state.js';
import { overlay } from '../variables.js';
import { Tokens } from './tokens.js';

const EXPRESSION_LIMIT_MS = 1000;

/** A case during one step: a working copy of its state, and all that an element can do to it. */
export class Run {
  readonly tokens: Tokens;
  /** The tokens that have reached a save point in this step, in order. Each begins a stretch. */
  readonly savePoints: TokenId[] = [];
  /** The tokens yet to move in this stretch. A stack, so that one runs on until it waits before the next moves. */
  #agenda: TokenId[] = [];
  #status: CaseState['status'];
  #dossier: Variables;
  readonly #events: EngineEvent[] = [];
  readonly #budget = new TimeBudget(EXPRESSION_LIMIT_MS);

  constructor(
    readonly model: Model,
    state: CaseState,
    readonly context: StepContext,
  ) {
    this.tokens = new Tokens(state.process);
    this.#status = state.status;
    this.#dossier = state.dossier;
  }

  elementOf({ elementId }: Token): Element {
    const element = this.model.elements.get(elementId);
    if (!element) throw new Error(`The case stands at "${elementId}", which model "${this.model.id}" does not have.`);
    return element;
  }

  emit(event: EngineEvent): void {
    this.#events.push(event);
  }

  /** The token makes this move next, within the current stretch. */
  proceed(token: Token, move: Move): void {
    this.tokens.update(token.id, { phase: move });
    this.#agenda.push(token.id);
  }

  /** The token makes this move in a stretch of its own: after the current one, or on `Continue` if it is deferred. */
  stopAtSavePoint(token: Token, move: Move, savePoint?: SavePoint): void {
    this.tokens.update(token.id, { phase: move });
    if (!savePoint?.defers) this.savePoints.push(token.id);
    else
      this.emit({
        type: 'Deferred',
        tokenId: token.id,
        elementId: token.elementId,
        ...(savePoint.isBulk && { bulk: true }),
      });
  }

  /** A new token enters its element in a stretch of its own, whether or not the model asks for that. */
  stopBefore(token: Token): void {
    this.stopAtSavePoint(token, 'entering', this.elementOf(token).before);
  }

  /** A new token enters its element next, unless the model puts a save point first. */
  arrive(token: Token, { before }: FlowNode): void {
    if (before) this.stopAtSavePoint(token, 'entering', before);
    else this.#agenda.push(token.id);
  }

  /** Goes on under a new id, so that a late command for an earlier save point of this visit cannot pass the next. */
  renew(token: Token): Token {
    this.tokens.remove(token.id);
    const { id } = this.tokens.create(token.elementId, token.scopeId);
    if (token.variables) this.tokens.update(id, { variables: token.variables });
    return this.tokens.get(id);
  }

  wait(token: Token, phase: Wait): void {
    this.tokens.update(token.id, { phase });
  }

  /** Ends the token and starts one on each flow. The first flow's moves first. */
  leave(token: Token, flows: readonly Flow[]): void {
    this.tokens.remove(token.id);
    const firstStarted = this.#agenda.length;
    for (const { id, target } of flows) {
      this.arrive(this.tokens.create(target.id, token.scopeId, target.incoming.length > 1 ? id : undefined), target);
    }
    if (flows.length > 1) for (const id of this.#agenda.splice(firstStarted).reverse()) this.#agenda.push(id);
  }

  endCase(status: 'completed' | 'cancelled'): void {
    this.#status = status;
    this.emit({ type: status === 'completed' ? 'CaseCompleted' : 'CaseCancelled' });
  }

  environmentOf(token: Token): Environment {
    return {
      now: this.context.now,
      budget: this.#budget,
      variable: (name) => {
        const scope = this.tokens.scopesWithVariables(token).find(({ variables }) => Object.hasOwn(variables, name));
        return ownValue(scope?.variables ?? this.#dossier, name);
      },
    };
  }

  /** Sets each variable in the nearest scope that has it, else in the dossier. */
  assign(token: Token, changes: Variables): void {
    let unplaced = Object.entries(changes);
    for (const { id, variables } of this.tokens.scopesWithVariables(token)) {
      const own = unplaced.filter(([name]) => Object.hasOwn(variables, name));
      unplaced = unplaced.filter(([name]) => !Object.hasOwn(variables, name));
      this.tokens.update(id, { variables: overlay(variables, Object.fromEntries(own)) });
    }
    this.#dossier = overlay(this.#dossier, Object.fromEntries(unplaced));
  }

  /** Sets a token at a save point moving. Returns a function that undoes everything since, and ends the stretch. */
  beginStretch(tokenId: TokenId): () => void {
    const status = this.#status;
    const dossier = this.#dossier;
    const eventCount = this.#events.length;
    const savePointCount = this.savePoints.length;
    this.tokens.commit();
    this.#agenda = [tokenId];
    return () => {
      this.#status = status;
      this.#dossier = dossier;
      this.#events.length = eventCount;
      this.savePoints.length = savePointCount;
      this.tokens.rollBack();
      this.#agenda = [];
    };
  }

  /** Passes over tokens that were removed while they awaited their turn. */
  nextToMove(): Token | undefined {
    let token: Token | undefined;
    while (!token && this.#agenda.length > 0) token = this.tokens.find(this.#agenda.pop());
    return token;
  }

  result(): Accepted {
    const state = { status: this.#status, dossier: this.#dossier, process: this.tokens.toState() };
    return { kind: 'accepted', state, events: this.#events };
  }
}
