import type { Variables } from './json.js';
import type { ProcessState } from './state.js';

/** Milliseconds since the Unix epoch. */
export type Instant = number;

/** Names a token within its case. Never reused, so a late command cannot reach a later token. */
export type TokenId = number;

/** All that the engine knows of a case. Plain JSON that does not depend on the order of keys; never changed in place. */
export interface CaseState {
  readonly status: 'active' | 'completed' | 'cancelled';
  readonly dossier: Variables;
  readonly process: ProcessState;
}

export interface StepContext {
  readonly now: Instant;
  readonly caseId: string;
  readonly businessKey: string | null;
  /** How many elements one step may enter before it counts as an endless loop. */
  readonly maxSteps: number;
}

export type EngineCommand =
  /** Stores the task's result, which is a save point, and goes on from there. */
  | { type: 'CompleteTask'; tokenId: TokenId; variables: Variables }
  /** Runs on from the save point at which this token stands, such as after a failure. */
  | { type: 'Continue'; tokenId: TokenId };

/** What went wrong, in an operator's words. It holds no dossier values. */
export interface Failure {
  code: string;
  message: string;
  fix: string;
}

/** How often to try, and how long to wait before each retry. The last delay repeats; none means the default back-off. */
export interface RetryPolicy {
  attempts: number;
  delaysMs: number[];
}

export type TaskSpec =
  | { kind: 'user' }
  | { kind: 'automatic'; taskType: string; pool?: string; retry?: RetryPolicy; headers?: Record<string, string> };

export type EngineEvent =
  | { type: 'ElementEntered' | 'ElementCompleted'; elementId: string; elementType: string }
  | { type: 'TaskCreated'; tokenId: TokenId; elementId: string; name: string | null; spec: TaskSpec }
  /** All since the last save point was undone, its events included. The token waits there for `Continue`. */
  | { type: 'Failed'; tokenId: TokenId; elementId: string; failure: Failure }
  | { type: 'CaseCompleted' };

export interface Accepted {
  kind: 'accepted';
  state: CaseState;
  events: EngineEvent[];
}

/** A command that does not fit the case, such as a result for a task that is not open. Nothing has changed. */
export interface Rejected {
  kind: 'rejected';
  rejection: Failure;
}

export type Step = Accepted | Rejected;
