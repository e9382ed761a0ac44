import type { Element } from '../elements/index.js';
import { itemsLeadingTo } from '../model/paths.js';
import type { Item, PhaseRules, Rule } from '../model/plan-rules.js';
import { othersIn } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import { isOnPath, type Progress, type Token } from '../state.js';
import { isWatching } from './watch.js';

/** Evaluates a rule in a scope. A review lets a failure undo it, where a plan shows the failure. */
export type Judge = (rule: Rule, scope: Token) => boolean;

/** One thing that keeps a phase from closing. */
export type Hindrance =
  | { readonly kind: 'exit'; readonly rule: Rule }
  | { readonly kind: 'nothingDone' }
  | { readonly kind: 'required' | 'open' | 'started'; readonly elementId: string; readonly name: string | null };

/** For the process itself, once it has a one-off task. */
const NO_RULES: PhaseRules = { items: [], isSequential: false, cancelsRemaining: true };

/** Where one open phase stands at this moment. Reviews act on it and plans report it, so the two agree. */
export class Standing {
  readonly scope: Token;
  readonly rules: PhaseRules;
  readonly progress: Progress;
  /** The tokens directly inside that are on a path. */
  readonly paths: readonly Token[];
  /** The items whose run is under way, and those of which a run has ended, longest ago first. */
  readonly running: ReadonlySet<string>;
  readonly ended: ReadonlySet<string>;
  readonly #selected: ReadonlySet<string> | undefined;
  readonly #spent: ReadonlySet<string>;
  #pathsByKey: ReadonlyMap<string, Token> | undefined;

  constructor(
    readonly run: Run,
    { id }: Token,
    readonly judge: Judge,
  ) {
    this.scope = run.tokens.get(id);
    this.rules = run.elementOf(this.scope).asPhase ?? NO_RULES;
    this.progress = this.scope.progress as Progress;
    this.paths = run.tokens.childrenOf(this.scope).filter(isOnPath);
    this.running = new Set(this.progress.running);
    this.ended = new Set(this.progress.ended);
    this.#selected = this.progress.selected && new Set(this.progress.selected);
    this.#spent = new Set(this.progress.spent);
  }

  holds(rule: Rule | undefined): boolean {
    return !rule || this.judge(rule, this.scope);
  }

  /** The ids of the items that a token inside may have come from. */
  itemsWithPaths(): Set<string> {
    const nodes = new Set(this.paths.map((token) => nodeOf(this.run.elementOf(token))));
    return new Set([...nodes].flatMap(itemsLeadingTo).map(({ id }) => id));
  }

  /** The token that began the item's run, unless the run has gone on from the item. */
  tokenAt({ key, asItem: { entryKey } }: Item): Token | undefined {
    this.#pathsByKey ??= new Map(this.paths.map((path) => [path.elementKey, path]));
    const token = this.#pathsByKey.get(entryKey);
    if (!token || entryKey === key || token.phase === 'entering') return token;
    return this.run.tokens.childrenOf(token).some(({ elementKey }) => elementKey === key) ? token : undefined;
  }

  isSelected({ id }: Item): boolean {
    return this.#selected?.has(id) ?? true;
  }

  isSpent({ id }: Item): boolean {
    return this.#spent.has(id);
  }

  /** Whether a run of the item may yet begin. One that is selected twice runs twice. */
  hasRunsLeft(item: Item): boolean {
    if (this.#selected) return this.isSelected(item);
    return !this.ended.has(item.id) || item.asItem.repeats !== 'never';
  }

  conditionsHold({ asItem }: Item): boolean {
    return this.holds(asItem.precondition) && this.holds(asItem.entryCondition);
  }

  /** Whether it is yet to be done, and applies or is under way. */
  isOwed(item: Item): boolean {
    const { id, asItem } = item;
    if (!asItem.required || this.ended.has(id) || !this.isSelected(item)) return false;
    return (this.running.has(id) || this.conditionsHold(item)) && this.holds(asItem.required);
  }

  /** Whether the phase starts nothing more, and closes as soon as it can. */
  isLeaving(): boolean {
    return this.#isExitMet() && this.#owed().next().done === true;
  }

  /** Lazy, so that a review evaluates no more than it needs. */
  *hindrances(): Generator<Hindrance> {
    const { exit, cancelsRemaining, items } = this.rules;
    const isAdHoc = items.length > 0;
    const unfinished = this.paths.filter(({ oneOff }) => !oneOff || oneOff.isRequired || !cancelsRemaining);
    if (exit && (isAdHoc || unfinished.length > 0) && !this.#isExitMet()) yield { kind: 'exit', rule: exit };
    if (!exit || !cancelsRemaining) for (const token of unfinished) yield this.#about('open', token);
    if (!exit && isAdHoc && !this.progress.lastEnd && unfinished.length === 0) yield { kind: 'nothingDone' };
    yield* this.#owed();
    for (const token of this.#allInside()) {
      if (this.run.isHeld(token)) yield this.#about('started', token);
      else if (isFinishing(token) || token.phase === 'reviewing') yield this.#about('open', token);
    }
  }

  /** Whether removing the token would throw away work that someone has begun or handed in. */
  isInUse(token: Token): boolean {
    return this.run.tokens.withAllInside([token]).some((each) => this.run.isHeld(each) || isFinishing(each));
  }

  #isExitMet(): boolean {
    const { exit } = this.rules;
    if (exit?.kind === 'completionCondition') return this.progress.isComplete === true;
    return exit !== undefined && this.holds(exit);
  }

  /** What is required here, and in the open phases inside. One whose review is due will have this one reviewed again. */
  *#owed(): Generator<Hindrance> {
    const { run, judge } = this;
    yield* this.#owedHere();
    for (const token of this.#allInside()) {
      if (token.oneOff?.isRequired) yield this.#about('required', token);
      if (!isWatching(run.tokens.all, token) || run.tokens.find(token.progress?.reviewId)) continue;
      yield* new Standing(run, token, judge).#owedHere();
    }
  }

  *#owedHere(): Generator<Hindrance> {
    for (const item of this.rules.items) {
      if (this.isOwed(item)) yield { kind: 'required', elementId: item.id, name: item.name };
    }
  }

  #allInside(): Token[] {
    const { run, scope, progress } = this;
    return run.tokens.withAllInside(othersIn(run, scope, run.tokens.find(progress.reviewId)));
  }

  #about(kind: 'required' | 'open' | 'started', token: Token): Hindrance {
    const { id, name } = this.run.elementOf(token);
    return { kind, elementId: id, name: token.oneOff?.name ?? name };
  }
}

const nodeOf = (element: Element) => (element.type === 'itemRun' ? element.item : element);

/** Its result or its event is stored, and has yet to take effect. */
const isFinishing = ({ phase }: Token): boolean =>
  phase === 'completing' || phase === 'leaving' || phase === 'firing' || phase === 'throwing';
