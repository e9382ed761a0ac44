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

export interface BpmnErrorData {
  code: string;
  message?: string;
}

/** How a task ended: with data, and perhaps with a BPMN error. */
export interface TaskResult {
  variables: Variables;
  error?: BpmnErrorData;
}

export interface InlineResult extends TaskResult {
  elementId: string;
}

export type EngineCommand =
  /** Stores the task's result, which is a save point, and goes on from there. An uncaught error is rejected. */
  | ({ type: 'CompleteTask'; tokenId: TokenId } & TaskResult)
  /** Runs on from the save point at which this token stands, with the results of the inline tasks in that stretch. */
  | { type: 'Continue'; tokenId: TokenId; results?: InlineResult[] }
  /** A subscription's timer is due, or its message has come. */
  | { type: 'Trigger'; tokenId: TokenId; variables?: Variables }
  | { type: 'SetVariables'; variables: Variables }
  | { type: 'Cancel' };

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

export type TaskSpec = { lock?: 'none'; bulk?: true } & (
  | {
      kind: 'user';
      assignee?: string;
      candidateUsers?: string[];
      candidateGroups?: string[];
      priority?: number;
      dueAt?: Instant;
      followUpAt?: Instant;
      expiresAt?: Instant;
    }
  | {
      kind: 'automatic';
      taskType: string;
      /** The task is a whole stretch: `rehearse` it, and send the results with `Continue`. */
      inline?: true;
      pool?: string;
      retry?: RetryPolicy;
      timeoutMs?: number;
      headers?: Record<string, string>;
    }
);

export type CancelReason = 'interrupted' | 'error' | 'expired' | 'cancelled';

export type EngineEvent =
  | { type: 'ElementEntered' | 'ElementCompleted'; elementId: string; elementType: string }
  /** The token was removed without completing. Its task and its incidents end with it. */
  | { type: 'ElementCancelled'; tokenId: TokenId; elementId: string; elementType: string; reason: CancelReason }
  | { type: 'TaskCreated'; tokenId: TokenId; elementId: string; name: string | null; spec: TaskSpec }
  /** The token stands at a save point, and waits for a `Continue` from the back of the queue. */
  | { type: 'Deferred'; tokenId: TokenId; elementId: string; bulk?: true }
  /** All since the last save point was undone, its events included. The token waits there for `Continue`. */
  | { type: 'Failed'; tokenId: TokenId; elementId: string; failure: Failure }
  | { type: 'CaseCompleted' }
  | { type: 'CaseCancelled' };

/** A timer or a message that the case waits for. `Trigger` answers it. */
export interface Subscription {
  tokenId: TokenId;
  elementId: string;
  trigger: { kind: 'timer'; dueAt: Instant } | { kind: 'message'; name: string };
  /** The token of the activity that it is attached to. */
  attachedTo?: TokenId;
}

/** An inline task that a rehearsal has reached, and whose handler is to be called. */
export interface InlineCall {
  elementId: string;
  taskType: string;
  headers: Record<string, string>;
  timeoutMs?: number;
  variables: Variables;
  /** Whether the model would catch this BPMN error here. */
  catches(code: string): boolean;
}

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
