import type { Edit, TokenId, Trigger } from './contract.js';
import type { TaskFields } from './expressions/expression.js';
import type { Json, Variables } from './json.js';
import type { Cycle } from './time/schedule.js';

/** The token of the case's own process. Its variables are the dossier. */
export const ROOT_ID: TokenId = 0;

export interface ProcessState {
  readonly nextTokenId: TokenId;
  /** Sorted by id. */
  readonly tokens: readonly Token[];
  /** The items of each multi-instance as they were when it began, by its token. It stays the same object until one begins or ends. */
  readonly collections: Readonly<Record<TokenId, readonly Json[]>>;
  /** While the case is in its queue: the steps taken since it last waited, by the token that they count for. */
  readonly steps?: Readonly<Record<TokenId, number>>;
  /** From a migration until no token stands at a save point: by process and element, the name that its calls keep. */
  readonly callNames?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Once the case has ended: what its own process had recorded. */
  readonly record?: PlanRecord;
}

/**
 * One visit to one element. Leaving the element ends the token, and each flow taken starts a new one.
 * Tokens form a tree: a scope, such as the process itself, is a token that waits for the tokens inside it.
 */
export interface Token {
  readonly id: TokenId;
  readonly elementKey: string;
  readonly phase: Move | Wait;
  /** The enclosing scope. Only the token of the case's own process has none. */
  readonly scopeId?: TokenId;
  /** In a called process: the catalog's key for its model. */
  readonly modelKey?: string;
  /** The flow it came by, kept only where the element has several. */
  readonly flowId?: string;
  /** Seen by this token and those inside it. They hide outer variables of the same name. */
  readonly variables?: Variables;

  /** It stands at a save point, and the case has gone to the back of its queue for it. */
  readonly isDeferred?: boolean;
  /** At a save point whose stretch has failed: the data with which an operator has had it retried. */
  readonly correction?: Edit;
  /** On a subscription, and on its firing. Both lie inside the token that listens. */
  readonly expected?: Expected;
  /** On a token that is `throwing`, inside the one that throws. */
  readonly thrown?: Thrown;
  /** On a process that was started by a trigger. */
  readonly startId?: string;
  /** On an event subprocess whose start event picks from the data that came with the trigger. */
  readonly payload?: Variables;
  /** On a called process. It sees none of the variables around it. */
  readonly call?: { readonly businessKey: string | null; readonly depth: number };
  /** On the body of a multi-instance. */
  readonly loop?: Loop;
  /** On one of its instances, from 0. */
  readonly index?: number;
  /** On a scope: what has completed in it and can be compensated, oldest first. */
  readonly completed?: readonly Completion[];
  /** On a task that can be compensated, and later on its compensation. */
  readonly result?: Variables;
  /** On a user task that has listeners. */
  readonly task?: TaskFields;
  /** On a phase, and on a process that was given a one-off task. */
  readonly progress?: Progress;
  /** On a process with phases, milestones or one-off tasks. */
  readonly record?: PlanRecord;
  /** On a task that a person has added. */
  readonly oneOff?: OneOff;
}

/** What a token does next. One that is stored in such a phase stands at a save point. */
export type Move = 'entering' | 'working' | 'completing' | 'leaving' | Errand;

/** A move that a token of its own makes for the token around it: take an event, throw one, start instances, or review a phase. */
export type Errand = 'firing' | 'throwing' | 'repeating' | 'reviewing';

/** What a token waits for. One that is `subscribed` is a subscription, and lies inside the token that listens. */
export type Wait = 'task' | 'event' | 'join' | 'children' | 'subscribed';

export interface Expected {
  /** A condition has none: the case itself triggers it. */
  readonly trigger?: Trigger;
  /** For an event that happens to the token that listens, and is not what that token waits for. */
  readonly effect?: 'interrupts' | 'accompanies';
  readonly cycle?: Cycle;
}

export interface Thrown {
  readonly kind: 'error' | 'escalation' | 'cancel';
  readonly code?: string;
  readonly message?: string;
  /** What a handler gave with its error. */
  readonly variables?: Variables;
}

export interface Loop {
  readonly total: number;
  /** How many instances may be under way at once. */
  readonly window: number;
  readonly started: number;
  readonly completed: number;
  /** In pages, so that adding one does not copy them all. */
  readonly outputs?: readonly (readonly Json[])[];
  /** The last token that was sent to start instances. */
  readonly starterId?: TokenId;
}

/** How far one visit to a phase has got. Its items are named by their ids. */
export interface Progress {
  /** Its subscription to the variables in its sight. */
  readonly watchId: TokenId;
  /** The last token that was sent to review it. */
  readonly reviewId?: TokenId;
  readonly running: readonly string[];
  /** Those of which a run has ended, longest ago first. */
  readonly ended: readonly string[];
  /** Those that do not repeat until one of their conditions has been false. */
  readonly spent: readonly string[];
  /** What is left of Camunda 8's `activeElementsCollection`. */
  readonly selected?: readonly string[];
  /** Once a path has ended in it: whether its completion condition was checked since. */
  readonly lastEnd?: 'unchecked' | 'checked';
  /** Its completion condition has held. */
  readonly isComplete?: boolean;
  /** How often automatic work was repeated since a person or an event last had a hand in it. */
  readonly repeats?: number;
}

/** What a plan shows of the past. */
export interface PlanRecord {
  /** How often each item and phase has completed, by key. */
  readonly done?: Readonly<Record<string, number>>;
  readonly reached?: readonly string[];
  /** The latest that were done. */
  readonly oneOffs?: readonly OneOff[];
}

export interface OneOff {
  readonly name: string;
  readonly isRequired: boolean;
  readonly phaseId?: string;
}

/** What is kept of an activity for its compensation. It becomes a token again. */
export type Completion = Pick<Token, 'elementKey' | 'variables' | 'completed' | 'result'>;

export const isMove = (phase: Token['phase']): phase is Move =>
  phase !== 'task' && phase !== 'event' && phase !== 'join' && phase !== 'children' && phase !== 'subscribed';

/** Whether the token is on a path through the model, as subscriptions and errands are not. */
export const isOnPath = ({ phase }: Token): boolean =>
  phase !== 'subscribed' &&
  phase !== 'firing' &&
  phase !== 'throwing' &&
  phase !== 'repeating' &&
  phase !== 'reviewing';

/** Where the token with this id is, or would be inserted. */
export function positionOf(tokens: readonly Token[], id: TokenId): number {
  // Most work is on the youngest.
  if (tokens[tokens.length - 1]?.id === id) return tokens.length - 1;
  let low = 0;
  let high = tokens.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((tokens[middle] as Token).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findToken(tokens: readonly Token[], id: TokenId | undefined): Token | undefined {
  if (id === undefined) return undefined;
  const token = tokens[positionOf(tokens, id)];
  return token?.id === id ? token : undefined;
}

/** The token, then each scope around it from the inside out, through call activities too. */
export function lineOf(tokens: readonly Token[], id: TokenId | undefined): Token[] {
  const line: Token[] = [];
  for (let token = findToken(tokens, id); token; token = findToken(tokens, token.scopeId)) line.push(token);
  return line;
}

/** Keeps tokens in the order of their ids, but puts a scope that a migration has added before the older ones in it. */
export function scopesFirst<Tokens extends readonly Token[]>(tokens: Tokens): Tokens | Token[] {
  if (tokens.every(({ id, scopeId = id }) => scopeId <= id)) return tokens;
  const ordered = new Set<Token>();
  for (const { id } of tokens) for (const token of lineOf(tokens, id).reverse()) ordered.add(token);
  return [...ordered];
}
