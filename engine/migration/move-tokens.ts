import type { Accepted, CaseState, Edit, Place, StepContext, TokenId } from '../contract.js';
import { addUnder } from '../groups.js';
import type { Finding } from '../model/findings.js';
import type { FlowNode, Model } from '../model/model.js';
import { isJoin, outerOf, scopesAround } from '../model/nodes.js';
import { isWatching, notePathEnded } from '../plan/watch.js';
import { discard } from '../run/cancel.js';
import { Run } from '../run/run.js';
import { listen } from '../run/subscriptions.js';
import { isOnPath, ROOT_ID, type Token } from '../state.js';
import { conclude } from './conclude.js';
import { hasInterrupted } from './events.js';
import { isPlainStep } from './kinds.js';
import {
  cannotStart,
  cannotStartAtJoin,
  nothingLeft,
  nothingWaits,
  type Obstructed,
  processNotRunning,
  severalScopes,
  unknownElement,
  unknownVisit,
} from './obstacles.js';
import { canBeOpened, openScope, setUp } from './scopes.js';
import { starvedJoins } from './starved-joins.js';

export interface TokenMove {
  /** The elements at which all that waits is cancelled. */
  cancel?: readonly string[];
  /** The elements before which a token is started, or the flows by which it comes to them. */
  start?: readonly string[];
  /** The id of the called process that has these elements. By default they are the case's own. */
  process?: string;
  /** The visit to which the move is confined, such as one instance of a multi-instance. */
  within?: TokenId;
  edit?: Edit;
  /** Where incidents and inline tasks show the case to be. Their tokens stand further back, at the last save point. */
  shownAt?: readonly (Place & { tokenId: TokenId })[];
}

const JOIN_FIX = 'Name those flows in "start" too, or cancel the other branches and start past the join.';

/** No listener runs for what is cancelled, since a move is the way past whatever is broken. */
export function moveTokens(
  model: Model,
  state: CaseState,
  move: TokenMove,
  context: StepContext,
): Accepted | Obstructed {
  const run = new Run(model, state, context);
  const starvedBefore = starvedJoins(run).map(({ join }) => join.id);
  if (move.edit) run.data.edit(move.edit);
  const obstacles = new Mover(run, move).carryOut();
  return conclude(run, obstacles, {
    firstNewId: state.process.nextTokenId,
    judgesDossier: move.edit !== undefined,
    starvedBefore,
    joinFix: JOIN_FIX,
  });
}

class Mover {
  readonly #obstacles: Finding[] = [];
  readonly #cancelled = new Set<Token>();
  /** The scopes in which a token was cancelled, and all around them. */
  readonly #aroundCancelled = new Set<TokenId>();
  readonly #aroundWithin: ReadonlySet<TokenId>;

  constructor(
    readonly run: Run,
    readonly move: TokenMove,
  ) {
    const within = run.tokens.find(move.within);
    this.#aroundWithin = new Set(within && run.tokens.lineOf(within).map(({ id }) => id));
  }

  carryOut(): Finding[] {
    const { run, move } = this;
    const processId = move.process ?? run.model.id;
    if (move.within !== undefined && !run.tokens.find(move.within)) return [unknownVisit(processId, move.within)];
    if (!run.tokens.all.some((token) => this.#isInReach(token))) return [processNotRunning(processId)];

    const waiting = this.#waitingByElement();
    for (const id of move.cancel ?? []) {
      for (const token of waiting.get(id) ?? []) this.#cancelled.add(token);
      if (!waiting.has(id)) this.#obstacles.push(nothingWaits(id, [...waiting.keys()]));
    }
    for (const token of this.#cancelled) this.#cancel(token);
    run.start((move.start ?? []).flatMap((id) => this.#start(id) ?? []));
    if (this.#obstacles.length === 0) for (const token of this.#cancelled) this.#tidyAround(token);
    return this.#obstacles;
  }

  #isInProcess(token: Token): boolean {
    const { process } = this.move;
    return process === undefined ? token.modelKey === undefined : this.run.modelOf(token).id === process;
  }

  #isWithin(token: Token): boolean {
    const { within = ROOT_ID } = this.move;
    return this.run.tokens.lineOf(token).some(({ id }) => id === within);
  }

  #isInReach(token: Token): boolean {
    return this.#isInProcess(token) && (this.#aroundWithin.has(token.id) || this.#isWithin(token));
  }

  /** A multi-instance is cancelled as a whole, and an event-based gateway by any of its events too. */
  #waitingByElement(): Map<string, Token[]> {
    const { run } = this;
    const waiting = new Map<string, Token[]>();
    const note = (id: string, token: Token) => {
      const isWhole = isOnPath(token) && token.index === undefined;
      if (isWhole && this.#isWithin(token)) addUnder(waiting, id, token);
    };
    for (const token of run.tokens.all.filter((each) => this.#isInProcess(each))) {
      const { id, isHidden } = run.elementOf(token);
      const owner = run.tokens.find(token.scopeId);
      if (!isHidden) note(id, owner?.phase === 'event' && !token.expected?.effect ? owner : token);
    }
    for (const { elementId, modelKey, tokenId } of this.move.shownAt ?? []) {
      const token = run.tokens.find(tokenId);
      const isEnding = token?.id === ROOT_ID && token.phase !== 'entering' && token.phase !== 'working';
      if (token && !isEnding && this.#isInProcess({ ...token, modelKey })) note(elementId, token);
    }
    return waiting;
  }

  #cancel(token: Token): void {
    const { run } = this;
    for (const { id } of run.tokens.lineOf(token)) this.#aroundCancelled.add(id);
    if (token.id !== ROOT_ID) {
      if (run.tokens.find(token.id)) discard(run, [token]);
      return;
    }
    // The case has not got past its first stretch.
    discard(run, run.tokens.childrenOf(token));
    run.emit({ type: 'Withdrawn', tokenId: token.id });
    this.#obstacles.push(...openScope(run, token));
  }

  #start(id: string): Token | undefined {
    const { run } = this;
    const models = new Set(run.tokens.all.filter((each) => this.#isInReach(each)).map((each) => run.modelOf(each)));
    const elements = [...models].flatMap((model) => [...model.elements.values()]);
    const flow = elements.flatMap(({ outgoing }) => outgoing).find((each) => each.id === id);
    const named = flow?.target ?? elements.find(({ key }) => key === id);
    if (!named) return this.#refuse(unknownElement(id, 'the version that the case is on'));
    const target = outerOf(named);
    if (!canStartAt(target)) {
      return this.#refuse(
        cannotStart(id, 'only its event or its gateway begins it', 'Name the element before or after it.'),
      );
    }
    if (isJoin(target) && !flow) return this.#refuse(cannotStartAtJoin(target));
    const scope = this.#scopeFor(target);
    const parts = flow && target.incoming.length > 1 ? { flowId: flow.id } : undefined;
    return scope && run.tokens.create(target.asItem?.entryKey ?? target.key, scope, parts);
  }

  /** The innermost scope around the element that is open, with those between the two opened. */
  #scopeFor(target: FlowNode): Token | undefined {
    const { run } = this;
    const closed: FlowNode[] = [];
    for (const element of scopesAround(target)) {
      const open = run.tokens.all.filter(
        (token) => token.elementKey === element.key && token.phase === 'children' && this.#isInReach(token),
      );
      const meant = open.length > 1 ? open.filter(({ id }) => this.#aroundCancelled.has(id)) : open;
      if (open.length > 0 && meant.length !== 1) {
        return this.#refuse(
          severalScopes(
            target.id,
            element.id,
            open.map(({ id }) => id),
          ),
        );
      }
      if (meant[0]) return closed.reduce((scope, { key }) => this.#open(scope, key), meant[0]);
      if (!canBeOpened(element)) break;
      closed.unshift(element);
    }
    const { id, type } = scopesAround(target)[closed.length] as FlowNode;
    const fix =
      type === 'process'
        ? 'Cancel the element of its incident with the same move.'
        : `Start "${id}" itself, or what leads to it.`;
    return this.#refuse(cannotStart(target.id, `"${id}" is not under way, and cannot be begun in its middle`, fix));
  }

  #open(scope: Token, key: string): Token {
    const token = this.run.tokens.create(key, scope);
    this.#obstacles.push(...openScope(this.run, token));
    return token;
  }

  /** A scope that is left empty is cancelled too, and does not go on by its flows. A phase decides that for itself. */
  #tidyAround(gone: Token): void {
    const { run } = this;
    const scope = run.tokens.find(gone.scopeId ?? ROOT_ID);
    if (!scope) return;
    const { id, asPhase, catchers } = run.elementOf(scope);
    const isKept = (token: Token) => isOnPath(token) && !(token.oneOff && scope.id === ROOT_ID);
    if (asPhase?.items.length && isWatching(run.tokens.all, scope)) notePathEnded(run, scope);
    else if (run.tokens.childrenOf(scope).some(isKept)) {
      if (!hasInterrupted(run, gone)) return;
      const starts = catchers.filter(({ type }) => type === 'startEvent');
      this.#obstacles.push(...setUp(id, () => listen(run, scope, { catchers: starts })));
    } else if (scope.id === ROOT_ID || scope.index !== undefined) this.#refuse(nothingLeft(id, scope.id !== ROOT_ID));
    else {
      discard(run, [scope]);
      this.#tidyAround(scope);
    }
  }

  #refuse(obstacle: Finding): undefined {
    this.#obstacles.push(obstacle);
  }
}

/** At a boundary event, the token goes the way that the event would have sent it. */
const canStartAt = (node: FlowNode): boolean =>
  isPlainStep(node) || ((node.type === 'startEvent' || node.type === 'boundaryEvent') && node.outgoing.length > 0);
