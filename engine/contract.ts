import type { Decision, Match } from './decisions/decision.js';
import type { Functions, TaskFields } from './expressions/expression.js';
import type { Json, Variables } from './json.js';
import type { Model } from './model/model.js';
import type { LogEntry } from './process-log.js';
import type { Failure, StepLimits } from './shown.types.js';
import type { ProcessState } from './state.js';

export type * from './shown.types.js';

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
  /** For a model that names none. */
  readonly timeZone: string;
  readonly functions: Functions;
  readonly catalog: Catalog;
  readonly limits: StepLimits;
  /** The tasks that a person has started, or whose result is on its way. No phase withdraws these. */
  readonly heldTasks?: () => ReadonlySet<TokenId>;
}

/** The process that a call activity asks for, or the decision of a business rule task. */
export interface ProcessRef {
  readonly id: string;
  /** `deployment` is the version that was deployed with the caller. */
  readonly version: 'latest' | 'deployment' | number | { readonly tag: string };
}

/** The models that a case may call. A key names one version for ever, since it is stored in the case. */
export interface Catalog {
  find(process: ProcessRef, caller: Model): string | undefined;
  get(key: string): Model;
  /** A catalog without it has no decisions. */
  findDecision?(decision: ProcessRef, caller: Model): FoundDecision | undefined;
}

export interface FoundDecision {
  readonly decision: Decision;
  /** Of the decision itself, or of one that it requires. */
  versionOf(decisionId: string): number;
}

export interface Start {
  dossier: Variables;
  /** The start event that was triggered. By default the one that needs no trigger. */
  startId?: string;
  /** For `camunda:initiator`. */
  initiator?: string;
}

export interface BpmnErrorData {
  code: string;
  message?: string;
}

/** How a task ended: with data, and perhaps with a BPMN error. */
export interface TaskResult {
  variables: Variables;
  /** These stay in the task's own scope, for its output mappings, error rules and listeners. */
  localVariables?: Variables;
  error?: BpmnErrorData;
  /** What its handler adds to the timeline. */
  log?: LogEntry[];
}

export interface InlineResult extends TaskResult {
  callId: string;
  /** The stretch's clock before and after the call. With them, a replay reads the times that its rehearsal read. */
  calledAt?: Instant;
  returnedAt?: Instant;
}

/** A change to the fields of the dossier itself. */
export interface Edit {
  variables: Variables;
  removed?: string[];
}

/** A one-off task. Without a phase, it belongs to the case as a whole. */
export interface NewTask {
  name: string;
  spec: UserSpec;
  isRequired: boolean;
  /** Without a visit, the oldest that is open. */
  phase?: { elementId: string; visit?: TokenId };
}

export type EngineCommand =
  /** Stores the task's result, which is a save point, and goes on from there. An uncaught error is rejected. */
  | ({ type: 'CompleteTask'; tokenId: TokenId; completedBy?: string } & TaskResult)
  /** Raises an escalation from an open task, which stays open unless the model interrupts it. */
  | { type: 'Escalate'; tokenId: TokenId; code: string; variables: Variables }
  /** Tells a user task's listeners that someone has changed it. */
  | { type: 'ChangeTask'; tokenId: TokenId; changes: Partial<TaskFields> }
  /** Runs on from the save point at which this token stands, with the results of the inline tasks in that stretch. */
  | { type: 'Continue'; tokenId: TokenId; results?: InlineResult[] }
  /** A subscription's timer is due, or its message has come. */
  | { type: 'Trigger'; tokenId: TokenId; variables?: Variables }
  /** Reaches every subscription that waits for it, or those with this key. */
  | { type: 'Signal'; name: string; key?: string; variables: Variables }
  | ({ type: 'SetVariables' } & Edit)
  /** Sets variables as a result at this token would, but ends nothing. */
  | { type: 'Assign'; tokenId: TokenId; variables: Variables; localVariables: Variables }
  /** The stretch from this token's save point is to leave these fields so, whatever it writes. It sets nothing moving. */
  | { type: 'Correct'; tokenId: TokenId; correction: Edit }
  | ({ type: 'AddTask' } & NewTask)
  /** Takes a one-off task back. */
  | { type: 'WithdrawTask'; tokenId: TokenId }
  /** The task is no longer held, so the phases around it may do what they have put off. */
  | { type: 'ReleaseTask'; tokenId: TokenId }
  | { type: 'Cancel' };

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
      formKey?: string;
      /** These two are only on a one-off task. */
      addedBy?: string;
      description?: string;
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
      /** These two are for workers that fetch: `camunda:taskPriority` and `camunda:properties`. */
      priority?: number;
      properties?: Record<string, string>;
      /** The handler returns one value, which is stored under this name. */
      resultVariable?: string;
    }
);

export type AutomaticSpec = Extract<TaskSpec, { kind: 'automatic' }>;

export type UserSpec = Extract<TaskSpec, { kind: 'user' }>;

/** An element. Its id alone does not say which, since a called process may use the same ids. */
export interface Place {
  elementId: string;
  /** Only in a called process: the catalog's key for its model. */
  modelKey?: string;
}

export type EngineEvent =
  | (Place & {
      type: 'ElementEntered' | 'ElementCompleted' | 'ElementCancelled';
      elementType: string;
      /** The same at the beginning and the end of one visit, and never used again in the case. */
      visit: TokenId;
      /** Only in a stretch that has called handlers, which has a clock of its own. */
      at?: Instant;
    })
  | (Place & { type: 'TaskCreated'; tokenId: TokenId; name: string | null; spec: TaskSpec })
  /** A listener has changed a user task that is open. */
  | { type: 'TaskChanged'; tokenId: TokenId; changes: Partial<TaskFields> }
  | { type: 'TaskExpired'; tokenId: TokenId }
  /** The token was removed while it waited for a task or stood at a save point. Its task and its incidents end. */
  | { type: 'Withdrawn'; tokenId: TokenId }
  /** The token stands at a save point, and waits for a `Continue` from the back of the queue. */
  | (Place & { type: 'Deferred'; tokenId: TokenId; bulk?: true })
  /** All since the last save point was undone, its events included. The token waits there for `Continue`. */
  | (Place & { type: 'Failed'; tokenId: TokenId; failure: Failure })
  | (Place & { type: 'MilestoneReached' })
  | (Place & Match & { type: 'DecisionEvaluated'; visit: TokenId; decisionVersion: number })
  | Sent
  | (Place & LogEntry & { type: 'Logged'; visit: TokenId; at?: Instant })
  | { type: 'CaseCompleted' }
  | { type: 'CaseCancelled' };

/** One of the dossier's own fields. It has no `before` if it is new, and no `after` if it is gone. */
export interface VariableChange {
  name: string;
  before?: Json;
  after?: Json;
}

/** What one move did to the dossier. A change from outside has no element and no token. */
export interface DossierChange extends Partial<Place> {
  tokenId?: TokenId;
  at?: Instant;
  variables: VariableChange[];
}

/** A message or a signal. Its correlation key is what the model's expression gives, else the business key, else for a message the case's id. */
export interface Named {
  kind: 'message' | 'signal';
  name: string;
  key?: string;
}

/** The case has thrown this. A signal without a key is for all other cases: it has reached this one already. */
export interface Sent extends Named {
  type: 'Sent';
  payload: Variables;
}

export type Trigger = { kind: 'timer'; dueAt: Instant } | Named;

/** An event from outside that the case waits for. */
export interface Subscription extends Place {
  tokenId: TokenId;
  trigger: Trigger;
  /** The token of the activity or scope that it happens to. Without one, a path waits for this very event. */
  attachedTo?: TokenId;
  /** It stays after its event, and takes the next one too. */
  repeats?: true;
}

/** What a handler is to be called with. */
export interface Call {
  elementId: string;
  spec: AutomaticSpec;
  variables: Variables;
  /** Those of a bean's method. */
  arguments: Json[];
  /** What the model injects with `camunda:field`. */
  fields: Variables;
  /** Only for a listener. */
  event?: string;
  /** Only in a compensation handler: the activity that it undoes, with its own variables and its result. */
  undoes?: { elementId: string; variables: Variables };
}

/** A handler that a stretch has reached, and cannot go on without. */
export interface InlineCall extends Call, Place {
  /** Tells the calls of one stretch apart: an element may have several handlers, and be visited again. */
  callId: string;
  calledAt: Instant;
  /** Whether the model would catch this BPMN error here. */
  catches(code: string): boolean;
  /** The case as far as the stretch has got. None of this is final. */
  progress(): Accepted;
}

export interface Accepted {
  kind: 'accepted';
  state: CaseState;
  events: EngineEvent[];
  /** In order. They lead from the dossier before the step to the one after it. */
  changes: DossierChange[];
}

/** A command that does not fit the case, such as a result for a task that is not open. Nothing has changed. */
export interface Rejected {
  kind: 'rejected';
  rejection: Failure;
}

export type Step = Accepted | Rejected;
