import type { TokenId } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Finding } from '../model/findings.js';
import type { Catcher, FlowNode } from '../model/model.js';
import { isJoin, outerOf, scopesAround } from '../model/nodes.js';
import type { Run } from '../run/run.js';
import { effectOf } from '../run/subscriptions.js';
import { isMove, isOnPath, scopesFirst, type Token } from '../state.js';
import { awaitedAt, isInterrupted, isSameEvent, stillHeard } from './events.js';
import { isPlainStep, kindOf } from './kinds.js';
import {
  eventUnderWay,
  flowUnmapped,
  joinUnmapped,
  kindChanged,
  scopeChanged,
  scopeHasData,
  unmapped,
} from './obstacles.js';
import { carriedCompletions, renamedRecords } from './records.js';
import type { Renaming } from './renaming.js';
import { canBeOpened } from './scopes.js';
import { isArriving } from './starved-joins.js';

/**
 * Where each token of a case goes in the new model, and what is to be ended before and begun after. It reads the case
 * in its old model, changes nothing in it, and evaluates no expression.
 */
export class Crossing {
  readonly obstacles: Finding[] = [];
  /** Those that go on, as they will be. */
  readonly tokens = new Map<TokenId, Token>();
  /** The tokens of subprocesses that only the old model has, of subscriptions that end, and those given up at a join. */
  readonly ended: Token[] = [];
  /** Those of subprocesses that only the new model has, by the scope around each and its key. */
  readonly opened = new Map<string, Token>();
  /** The events that a token is to subscribe to. */
  readonly newEvents: { ownerId: TokenId; awaited: Catcher[]; catchers: Catcher[] }[] = [];
  /** The subprocesses under way that only the new model makes phases. */
  readonly newPhases: Token[] = [];
  /** Those whose task is to be made afresh. */
  readonly resetTasks: Token[] = [];
  nextTokenId: TokenId;
  /** For a subprocess that has ended, the scope that takes in its contents. */
  readonly #heirs = new Map<TokenId | undefined, TokenId | undefined>();

  constructor(
    readonly run: Run,
    readonly renaming: Renaming,
    readonly reset: ReadonlySet<string>,
    readonly modelKey: string,
    migrates: (token: Token) => boolean,
  ) {
    this.nextTokenId = run.tokens.toState().nextTokenId;
    const crossing = scopesFirst(run.tokens.all).filter(migrates);
    for (const token of run.tokens.all) if (!migrates(token)) this.tokens.set(token.id, token);
    for (const token of crossing) {
      if (isOnPath(token)) this.#carryPath(token);
      else this.#carryInner(token);
    }
    for (const token of crossing) this.#carryCompletions(token);
  }

  #carryPath(token: Token): void {
    if (this.#isGivenUp(token)) {
      this.ended.push(token);
      return;
    }
    const before = this.run.elementOf(token);
    const after = this.#counterpartOf(token, before);
    if (!after) {
      if (!this.renaming.element(before.id) && isPlainScope(token, before)) this.#dissolve(token, before);
      return;
    }
    const { flowId: _, ...kept } = token;
    const scopeId = this.#scopeFor(token, before, after);
    const flowId = this.#flowInto(token, before, after);
    this.tokens.set(token.id, {
      ...this.#at(kept, after),
      ...renamedRecords(token, after, this.renaming),
      ...(scopeId !== undefined && { scopeId }),
      ...(flowId !== undefined && { flowId }),
    });
    if (token.phase === 'task' && this.reset.has(before.id)) this.resetTasks.push(token);
    if (token.phase === 'children' && after.asPhase && !before.asPhase && !isInterrupted(this.run, token))
      this.newPhases.push(token);
    const isYetToBegin = token.phase === 'entering' || token.phase === 'working';
    if (isYetToBegin && token.startId && this.renaming.element(token.startId)?.parent?.key !== after.key)
      this.obstacles.push(unmapped(token.startId));
    this.#noteNewEvents(token, before, after);
  }

  /** A token at a join whose flow is reset. Some path must stay, since nothing would end an empty scope. */
  #isGivenUp(token: Token): boolean {
    const isReset = (path: Token) =>
      isArriving(path) && isJoin(this.run.elementOf(path)) && this.reset.has(path.flowId ?? '');
    if (!isReset(token)) return false;
    return !this.run.tokens.childrenOf(this.run.tokens.get(token.scopeId)).filter(isOnPath).every(isReset);
  }

  #counterpartOf(token: Token, before: Element): Element | undefined {
    const namesake = this.renaming.element(before.id);
    // Nothing has happened in it yet, so it may have become anything.
    const isBefore = token.phase === 'entering' && token.index === undefined;
    if (namesake && isBefore && isPlainStep(before) && isPlainStep(outerOf(namesake)))
      return outerOf(namesake) as Element;

    const after = this.renaming.element(before.key) ?? (before.isHidden ? undefined : namesake);
    const isOtherEvent = token.phase === 'event' && after?.type === before.type && this.reset.has(before.id);
    if (after && (kindOf(after) === kindOf(before) || (isOtherEvent && isPlainStep(after)))) return after;
    if (after) this.obstacles.push(kindChanged(before.id, kindOf(before), kindOf(after)));
    else if (isJoin(before) && isArriving(token)) this.obstacles.push(joinUnmapped(before.id, token.flowId));
    else if (!isPlainScope(token, before)) this.obstacles.push(unmapped(before.id));
    return undefined;
  }

  #dissolve(token: Token, { id }: Element): void {
    if (Object.keys(token.variables ?? {}).length > 0) this.obstacles.push(scopeHasData(id));
    this.#heirs.set(token.id, this.#hostOf(token));
    this.ended.push(token);
  }

  /** The nearest scope around the token that has not ended. */
  #hostOf({ scopeId }: Token): TokenId | undefined {
    return this.#heirs.get(scopeId) ?? scopeId;
  }

  /** Opens the subprocesses that the new model has put around the element. */
  #scopeFor(token: Token, before: Element, after: Element): TokenId | undefined {
    let scope = this.tokens.get(this.#hostOf(token) ?? -1);
    if (!scope || token.call || token.oneOff) return token.scopeId;
    const host = this.renaming.target.elements.get(scope.elementKey) as Element;
    // A compensation lies inside the event that has thrown it, wherever its activity is.
    if (host.type === 'compensation' || after.type === 'compensation') return scope.id;

    const around = scopesAround(after);
    const depth = around.findIndex(({ key }) => key === (host.type === 'itemRun' ? host.parent?.key : host.key));
    const added = around.slice(0, depth).reverse();
    if (depth < 0 || !added.every((each) => canBeOpened(each) && this.#isNew(each, token))) {
      this.obstacles.push(scopeChanged(before.id, before.parent as FlowNode, outerOf(after).parent));
      return scope.id;
    }
    for (const { key } of added) scope = this.#open(scope, key);
    return scope.id;
  }

  /** A subprocess that the old model had too may be open already, or may open later, and would then run twice. */
  #isNew({ key }: FlowNode, token: Token): boolean {
    return ![...this.run.modelOf(token).elements.keys()].some((old) => this.renaming.key(old) === key);
  }

  #open({ id: scopeId, modelKey }: Token, elementKey: string): Token {
    const name = `${scopeId} ${elementKey}`;
    const known = this.opened.get(name);
    if (known) return known;
    const token: Token = {
      id: this.nextTokenId++,
      elementKey,
      phase: 'children',
      scopeId,
      ...(modelKey && { modelKey }),
    };
    this.opened.set(name, token);
    this.tokens.set(token.id, token);
    return token;
  }

  /** A modeller gives a flow a new id when it is drawn again, so its source may stand for it. */
  #flowInto(token: Token, before: Element, after: Element): string | undefined {
    // A join that is left with one flow would let a removed branch's token through, ahead of the branch that remains.
    const needsFlow = isArriving(token) && (isJoin(before) || isJoin(after));
    if (after.incoming.length <= 1 && !needsFlow) return undefined;
    const flow = before.incoming.find(({ id }) => id === (token.flowId ?? id));
    const bySource = after.incoming.filter(({ source }) => flow && source.id === this.renaming.id(flow.source.id));
    const byId = after.incoming.find(({ id }) => flow && id === this.renaming.id(flow.id));
    const isMapped = flow && this.renaming.id(flow.id) !== flow.id;
    const found = !isMapped && bySource.length === 1 ? bySource[0] : byId;
    if (!found && needsFlow) this.obstacles.push(flowUnmapped(after, flow?.id));
    return after.incoming.length > 1 ? found?.id : undefined;
  }

  /** A subscription, or an errand. */
  #carryInner(token: Token): void {
    const owner = this.run.tokens.get(token.scopeId);
    const carried = this.tokens.get(owner.id);
    if (!carried && !this.#heirs.has(owner.id)) return;
    const host = carried && this.renaming.target.elements.get(carried.elementKey);
    const before = this.run.elementOf(token);
    const isSubscription = token.phase === 'subscribed';
    const isEvent = isSubscription || token.phase === 'firing';

    if (host && token.elementKey === owner.elementKey && !(isEvent && owner.phase === 'event')) {
      const isExpiry = isSubscription && this.resetTasks.includes(owner);
      if (isExpiry) this.ended.push(token);
      else this.tokens.set(token.id, this.#at(token, host));
      return;
    }
    const key = this.renaming.key(token.elementKey);
    const after = host && [...host.catchers, ...awaitedAt(host, owner)].find((each) => each.key === key);
    const { event } = before as Catcher;
    if (after && (isSubscription ? this.#standsFor(before as Catcher, after) : after.event.kind === event.kind)) {
      const expected = token.expected?.effect && { expected: { ...token.expected, effect: effectOf(after) } };
      this.tokens.set(token.id, { ...this.#at(token, after), ...expected });
    } else if (isSubscription || event?.kind === 'conditional' || before.type === 'taskListener')
      this.ended.push(token);
    else this.obstacles.push(eventUnderWay(before.id));
  }

  #standsFor(before: Catcher, after: Catcher): boolean {
    return this.renaming.key(before.key) === after.key && isSameEvent(before, after) && !this.reset.has(before.id);
  }

  /** An event that the old model had there is not new, even if its subscription is used up. */
  #noteNewEvents(token: Token, before: Element, after: Element): void {
    const known = [...before.catchers, ...awaitedAt(before, token)];
    const isNew = (catcher: Catcher) => !known.some((old) => this.#standsFor(old, catcher));
    const [awaited, catchers] = [awaitedAt(after, token).filter(isNew), after.catchers.filter(isNew)];
    if (awaited.length + catchers.length === 0) return;
    this.newEvents.push({ ownerId: token.id, awaited, catchers: stillHeard(this.run, token, catchers) });
  }

  /** Each goes to the scope in which its activity now lies, if that is open. */
  #carryCompletions(token: Token): void {
    const heir = this.tokens.get(this.#heirs.get(token.id) ?? token.id);
    if (!token.completed || !heir) return;
    for (const completion of carriedCompletions(token.completed, this.renaming, this.reset, this.obstacles)) {
      const around = scopesAround(this.renaming.target.elements.get(completion.elementKey) as Element).reverse();
      const { id } = around.reduce((scope, { key }) => this.opened.get(`${scope.id} ${key}`) ?? scope, heir);
      const scope = this.tokens.get(id) as Token;
      this.tokens.set(id, { ...scope, completed: [...(scope.completed ?? []), completion] });
    }
  }

  #at(token: Token, { key }: FlowNode): Token {
    return {
      ...token,
      elementKey: key,
      ...(token.modelKey !== undefined && { modelKey: this.modelKey }),
      ...(token.completed && { completed: [] }),
    };
  }
}

/** A subprocess that is no more than a border around its paths. */
const isPlainScope = ({ phase, progress }: Token, element: Element): boolean =>
  !isMove(phase) && !progress && canBeOpened(element);
