import type { TokenId } from '../contract.js';
import { type ProcessState, ROOT_ID, type Token } from '../state.js';
import type { Tokens } from './tokens.js';

/** A lap through the queue takes far longer than a move, so fewer of them make an endless loop. */
const STEPS_PER_LAP = 10;
/** What a multi-instance costs the path that it is on. Else a loop around a long one would go on for hours. */
const STEPS_PER_ITEM = 0.1;

/**
 * Counts the steps that a case takes without waiting, across save points and laps through its queue.
 * Each instance of a multi-instance has a count of its own, because many items make no endless loop.
 */
export class StepCount {
  readonly #counts = new Map<TokenId, number>();
  /** From the inside out: the instances and bodies around the stretch's first token, then the root. */
  #owners: Token[] = [];
  #createdBefore = 0;
  #takenBefore = 0;
  #lapSteps = 0;

  constructor(
    readonly tokens: Tokens,
    readonly limit: number,
    readonly stored: ProcessState['steps'],
  ) {}

  /** The case is back from its queue, and nothing else has happened to it. */
  resume(): void {
    for (const [id, count] of Object.entries(this.stored ?? {})) this.#counts.set(Number(id), count);
    this.#lapSteps = STEPS_PER_LAP;
  }

  beginStretch(origin: Token): void {
    this.#owners = this.tokens
      .lineOf(origin)
      .filter(({ id, index, loop }) => id === ROOT_ID || index !== undefined || loop);
    this.#createdBefore = this.tokens.created();
    this.#add(this.#lapSteps);
    this.#lapSteps = 0;
    const owner = this.#owners[0] as Token;
    this.#takenBefore = owner.loop ? 0 : (this.#counts.get(owner.id) ?? 0);
  }

  get isOverLimit(): boolean {
    const around = this.#owners.some(({ id, loop }) => !loop && (this.#counts.get(id) ?? 0) > this.limit);
    return around || this.#takenBefore + this.tokens.created() - this.#createdBefore > this.limit;
  }

  /** A stretch that is undone does not count, so it cannot make the next one fail. */
  keepStretch(): void {
    this.#add(this.tokens.created() - this.#createdBefore);
  }

  toState(): Pick<ProcessState, 'steps'> {
    if (!this.tokens.all.some(({ isDeferred }) => isDeferred)) return {};
    return { steps: Object.fromEntries([...this.#counts].filter(([id]) => this.tokens.find(id))) };
  }

  #add(steps: number): void {
    let added = steps;
    for (const { id, loop } of this.#owners) {
      const before = this.#counts.get(id);
      this.#counts.set(id, (before ?? 0) + added);
      if (before !== undefined) return;
      added = loop ? STEPS_PER_LAP + Math.floor(loop.total * STEPS_PER_ITEM) : 0;
    }
  }
}
