// Generated from the OpenAPI document by "npm run generate". Do not edit.

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [name: string]: Json;
}

export type ApiKey = {
  id: string;
  user: string;
  groups: string[];
  roles: ('case-worker' | 'modeller' | 'operator' | 'auditor' | 'system' | 'external-worker' | 'admin')[];
  createdBy: string;
  createdAt: string;
  expiresAt: string | null;
  revokedAt: string | null;
};

export type Batch = {
  id: string;
  action: string;
  status: 'running' | 'paused' | 'completed' | 'cancelled';
  total: number;
  counts: {
    pending: number;
    sent: number;
    applied: number;
    refused: number;
    failed: number;
  };
  createdBy: string;
  createdAt: string;
  endedAt: string | null;
};

export type BatchForecast = {
  /** How many items the batch would have. */
  count: number;
  /** For a migration: how many of the cases were tried. */
  tried?: number;
  /** How many of those met no obstacle. */
  migratable?: number;
  /** The most frequent first, each with one of its cases. */
  obstacles?: {
    code: string;
    elementId: string | null;
    message: string;
    fix: string;
    /** How many cases met one with this code at this element. */
    cases: number;
    caseId: string;
  }[];
};

export type BatchItem = {
  position: number;
  id: string;
  caseId: string | null;
  status: 'pending' | 'sent' | 'applied' | 'refused' | 'failed';
  code: string | null;
  detail: string | null;
};

export type Case = {
  id: string;
  type: string;
  version: number;
  status: 'active' | 'completed' | 'cancelled';
  businessKey: string | null;
  /** Published with every case event, unlike the dossier. */
  metadata: {
    title?: string;
    labels?: Record<string, string>;
    people?: Record<string, string[]>;
    links?: {
      relation: string;
      caseId?: string;
      url?: string;
      title?: string;
    }[];
  };
  createdAt: string;
  updatedAt: string;
  /** Since then its dossier is empty, and it has no trace. */
  archivedAt: string | null;
  /** Since then nothing personal of it is left. */
  erasedAt: string | null;
  dossier: JsonObject;
  /** The tasks that still need work. */
  tasks: Task[];
  /** The open incidents. */
  incidents: Incident[];
  /** The timers, messages and signals that it waits for. */
  subscriptions: Subscription[];
  lock: Lock | null;
  /** What waits, in the order of arrival. */
  parked: Parked[];
  pausedBy: string | null;
  typePausedBy: string | null;
};

export type CaseSummary = {
  id: string;
  type: string;
  version: number;
  status: 'active' | 'completed' | 'cancelled';
  businessKey: string | null;
  /** Published with every case event, unlike the dossier. */
  metadata: {
    title?: string;
    labels?: Record<string, string>;
    people?: Record<string, string[]>;
    links?: {
      relation: string;
      caseId?: string;
      url?: string;
      title?: string;
    }[];
  };
  createdAt: string;
  updatedAt: string;
  /** Since then its dossier is empty, and it has no trace. */
  archivedAt: string | null;
  /** Since then nothing personal of it is left. */
  erasedAt: string | null;
};

export type CaseType = {
  type: string;
  version: number;
  name: string | null;
  deployedAt: string;
  /** What the caller may do with every case of the type. */
  rights: string[];
};

export type Check = {
  /** With any, a deployment would be refused. */
  errors: Finding[];
  warnings: Finding[];
  /** With `withText`: each file that could be decoded. */
  files?: ModelFile[];
};

export type Comment = {
  id: string;
  caseId: string;
  author: string;
  text: string;
  /** What is public is also shown to those who may read the case but not inspect it, such as its applicant. */
  visibility: 'internal' | 'public';
  createdAt: string;
};

export type Dashboard = {
  id: string;
  title: string;
  /** With it, it is the overview on such a case's page. */
  caseType?: string;
  widgets: Widget[];
};

export type DeadLetter = {
  id: string;
  /** The consumer group that set it aside. */
  group: string;
  topic: string;
  code: string;
  partition: number;
  offset: string;
  /** Why it was last set aside. */
  cause: string;
  status: 'open' | 'replaying' | 'replayed' | 'discarded';
  replays: number;
  createdAt: string;
  changedBy: string | null;
  changedAt: string | null;
};

export type DeadLetterCount = {
  /** The consumer group that set it aside. */
  group: string;
  topic: string;
  code: string;
  count: number;
};

export type DeadLetterWithRecord = {
  id: string;
  /** The consumer group that set it aside. */
  group: string;
  topic: string;
  code: string;
  partition: number;
  offset: string;
  /** Why it was last set aside. */
  cause: string;
  status: 'open' | 'replaying' | 'replayed' | 'discarded';
  replays: number;
  createdAt: string;
  changedBy: string | null;
  changedAt: string | null;
  timestamp: string | null;
  key:
    | {
        text: string;
      }
    | {
        base64: string;
      }
    | null;
  headers: Record<
    string,
    | {
        text: string;
      }
    | {
        base64: string;
      }
  >;
  value:
    | {
        text: string;
      }
    | {
        base64: string;
      }
    | null;
};

export type Decision = {
  id: string;
  version: number;
  name: string | null;
  versionTag: string | null;
  deployedAt: string;
  table: {
    /** Such as FIRST or COLLECT SUM. */
    hitPolicy: string;
    inputs: {
      label: string | null;
      expression: string;
    }[];
    outputs: {
      label: string | null;
      name: string | null;
    }[];
    rules: {
      id: string | null;
      inputs: string[];
      outputs: string[];
      annotation: string | null;
    }[];
  } | null;
  expression: string | null;
};

export type DecisionEvaluation = {
  at: string;
  /** The business rule task. */
  elementId: string;
  elementName: string | null;
  decisionId: string;
  decisionName: string | null;
  decisionVersion: number;
  matchedRules: number[] | null;
};

export type DecisionWithFile = {
  id: string;
  version: number;
  name: string | null;
  versionTag: string | null;
  deployedAt: string;
  table: {
    /** Such as FIRST or COLLECT SUM. */
    hitPolicy: string;
    inputs: {
      label: string | null;
      expression: string;
    }[];
    outputs: {
      label: string | null;
      name: string | null;
    }[];
    rules: {
      id: string | null;
      inputs: string[];
      outputs: string[];
      annotation: string | null;
    }[];
  } | null;
  expression: string | null;
  file: {
    name: string;
    text: string;
  };
};

export type Deployment = {
  id: string;
  changed: boolean;
  caseTypes: {
    type: string;
    version: number;
    name: string | null;
    changed: boolean;
  }[];
  decisions: {
    id: string;
    version: number;
    name: string | null;
    changed: boolean;
  }[];
  warnings: Finding[];
};

export type Finding = {
  file: string;
  elementId: string | null;
  code: string;
  message: string;
  fix: string;
};

export type Forecast = {
  /** If there is any, the change would be refused. */
  obstacles: Obstacle[];
  status: 'active' | 'completed' | 'cancelled';
  version: number;
  /** What the case would wait for, and what it no longer would. Empty if there is an obstacle. */
  waits: {
    kind: 'task' | 'timer' | 'message' | 'signal' | 'join' | 'incident';
    elementId: string;
    change: 'kept' | 'begun' | 'ended';
    dueAt?: string;
  }[];
};

export type Form = {
  source: 'file' | 'model' | 'fields' | 'schema' | 'none';
  /** For form-js. */
  form: JsonObject | null;
  instructions: string | null;
  /** The dossier's schema judges the data too, and may not admit a blank. */
  hasSchema: boolean;
};

export type HistoryEntry = {
  sequence: number;
  at: string;
  steps: {
    type: string;
    actor: string;
    elementId?: string;
    elementType?: string;
    /** For an element of a called process. */
    processId?: string;
    /** For an element of a called process. */
    processVersion?: number;
    /** Alike for the steps of one visit to an element. */
    visit?: number;
    at?: string;
    taskId?: string;
    incidentId?: string;
    commandId?: string;
    assignee?: string;
    code?: string;
    startedAt?: string;
    /** How long the attempt that this step ends was at work. */
    workedMs?: number;
    workedBy?: string;
    /** Of a migration. */
    fromVersion?: number;
    /** Of a migration. */
    toVersion?: number;
    /** Of a migration. */
    mapping?: Record<string, string>;
    decisionId?: string;
    decisionVersion?: number;
    /** Of a table, counted from 1. */
    matchedRules?: number[];
  }[];
};

export type Incident = {
  id: string;
  caseId: string;
  elementId: string | null;
  taskId: string | null;
  commandId: string | null;
  status: 'open' | 'resolved';
  code: string;
  message: string;
  fix: string;
  stack?: string;
  createdAt: string;
  resolvedAt: string | null;
  resolvedBy: string | null;
};

export type IncidentCount = {
  type: string;
  elementId: string | null;
  code: string;
  count: number;
  since: string;
  /** That of the oldest. */
  message: string;
};

export type IncidentWithResult = {
  id: string;
  caseId: string;
  elementId: string | null;
  taskId: string | null;
  commandId: string | null;
  status: 'open' | 'resolved';
  code: string;
  message: string;
  fix: string;
  stack?: string;
  createdAt: string;
  resolvedAt: string | null;
  resolvedBy: string | null;
  result: JsonObject | null;
};

export type ListedCase = {
  id: string;
  type: string;
  version: number;
  status: 'active' | 'completed' | 'cancelled';
  businessKey: string | null;
  /** Published with every case event, unlike the dossier. */
  metadata: {
    title?: string;
    labels?: Record<string, string>;
    people?: Record<string, string[]>;
    links?: {
      relation: string;
      caseId?: string;
      url?: string;
      title?: string;
    }[];
  };
  archived: boolean;
  createdAt: string;
  updatedAt: string;
};

export type ListedTask = {
  id: string;
  caseId: string;
  elementId: string;
  name: string | null;
  assignee: string | null;
  owner: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: number | null;
  status: 'open' | 'started';
  holder: string | null;
  dueAt: string | null;
  followUpAt: string | null;
  createdAt: string;
  case: ListedCase;
};

export type Lock = {
  taskId: string;
  elementId: string;
  kind: 'user' | 'automatic';
  status:
    | 'open'
    | 'started'
    | 'waiting'
    | 'awaiting'
    | 'retrying'
    | 'failed'
    | 'unserved'
    | 'throttled'
    | 'completing'
    | 'completed'
    | 'errored'
    | 'expired'
    | 'cancelled';
  holder: string | null;
  leaseEndsAt: string | null;
  since: string;
};

export type LockOfCase = {
  caseId: string;
  taskId: string;
  elementId: string;
  kind: 'user' | 'automatic';
  status:
    | 'open'
    | 'started'
    | 'waiting'
    | 'awaiting'
    | 'retrying'
    | 'failed'
    | 'unserved'
    | 'throttled'
    | 'completing'
    | 'completed'
    | 'errored'
    | 'expired'
    | 'cancelled';
  holder: string | null;
  leaseEndsAt: string | null;
  since: string;
};

export type Me = {
  tenant: string;
  user: string;
  groups: string[];
  roles: ('case-worker' | 'modeller' | 'operator' | 'auditor' | 'system' | 'external-worker' | 'admin')[];
  keyId?: string;
  /** Those that the caller has on some case type, or in general. */
  rights: string[];
};

export type Message = {
  messageId: string;
  kind: 'message' | 'signal';
  name: string;
  id: string | null;
  correlationKey: string | null;
  status: 'routed' | 'buffered' | 'broadcasting' | 'delivered' | 'expired' | 'unmatched' | 'discarded';
  reason: string | null;
  caseId: string | null;
  reached: number | null;
  sentBy: string;
  fromCaseId: string | null;
  receivedAt: string;
  expiresAt: string;
};

export type MessageWithPayload = {
  messageId: string;
  kind: 'message' | 'signal';
  name: string;
  id: string | null;
  correlationKey: string | null;
  status: 'routed' | 'buffered' | 'broadcasting' | 'delivered' | 'expired' | 'unmatched' | 'discarded';
  reason: string | null;
  caseId: string | null;
  reached: number | null;
  sentBy: string;
  fromCaseId: string | null;
  receivedAt: string;
  expiresAt: string;
  payload: JsonObject | null;
};

export type ModelFile = {
  name: string;
  text: string;
};

export type ModelFiles = {
  type: string;
  version: number;
  /** The BPMN file, and then its resources by their paths from it. */
  files: ModelFile[];
};

export type Obstacle = {
  code: string;
  elementId: string | null;
  message: string;
  fix: string;
};

export type Parked = {
  id: string;
  type: string;
  actor: string;
  reason:
    | 'CASE_LOCKED'
    | 'BEHIND_INCIDENT'
    | 'BEHIND_COMPENSATION'
    | 'BEHIND_MESSAGE'
    | 'CASE_PAUSED'
    | 'CASE_TYPE_PAUSED'
    | 'TASK_TYPE_PAUSED'
    | 'NOT_AWAITED';
  since: string;
  taskId?: string;
  /** Of a message or a signal. */
  name?: string;
};

export type ParkedOfCase = {
  caseId: string;
  id: string;
  type: string;
  actor: string;
  reason:
    | 'CASE_LOCKED'
    | 'BEHIND_INCIDENT'
    | 'BEHIND_COMPENSATION'
    | 'BEHIND_MESSAGE'
    | 'CASE_PAUSED'
    | 'CASE_TYPE_PAUSED'
    | 'TASK_TYPE_PAUSED'
    | 'NOT_AWAITED';
  since: string;
  taskId?: string;
  /** Of a message or a signal. */
  name?: string;
};

export type Path = {
  /** The case's own, and then those that it has called. */
  processes: Walk[];
};

export type Pause = {
  id: string;
  scope: 'case-type' | 'task-type';
  name: string;
  pausedBy: string;
  pausedAt: string;
};

export type Plan = {
  phases: {
    elementId: string;
    name: string | null;
    processId: string;
    phase: string | null;
    phaseVisit: number | null;
    /** Why it has not begun, or does not begin again. */
    unmet: (
      | {
          kind:
            | 'precondition'
            | 'entryCondition'
            | 'exitCondition'
            | 'completionCondition'
            | 'milestone'
            | 'activeElementsCollection';
          /** As the model writes it. */
          source: string;
          /** The variables that it asked for, and that are not set. */
          missing?: string[];
          /** Why it cannot be evaluated. */
          failure?: string;
        }
      | {
          kind: 'flow' | 'phase' | 'closing' | 'ordering' | 'repetition';
        }
    )[];
    status: 'waiting' | 'available' | 'open' | 'done' | 'skipped';
    /** Whether it has yet to be done before its phase can close. */
    required: boolean;
    repeatable: boolean;
    timesDone: number;
    visit: number | null;
    keptOpenBy: (
      | {
          kind:
            | 'precondition'
            | 'entryCondition'
            | 'exitCondition'
            | 'completionCondition'
            | 'milestone'
            | 'activeElementsCollection';
          /** As the model writes it. */
          source: string;
          /** The variables that it asked for, and that are not set. */
          missing?: string[];
          /** Why it cannot be evaluated. */
          failure?: string;
        }
      | {
          kind: 'nothingDone';
        }
      | {
          kind: 'required' | 'open' | 'started';
          elementId: string;
          name: string | null;
        }
    )[];
  }[];
  tasks: {
    elementId: string;
    name: string | null;
    processId: string;
    phase: string | null;
    phaseVisit: number | null;
    /** Why it has not begun, or does not begin again. */
    unmet: (
      | {
          kind:
            | 'precondition'
            | 'entryCondition'
            | 'exitCondition'
            | 'completionCondition'
            | 'milestone'
            | 'activeElementsCollection';
          /** As the model writes it. */
          source: string;
          /** The variables that it asked for, and that are not set. */
          missing?: string[];
          /** Why it cannot be evaluated. */
          failure?: string;
        }
      | {
          kind: 'flow' | 'phase' | 'closing' | 'ordering' | 'repetition';
        }
    )[];
    status: 'waiting' | 'available' | 'open' | 'done' | 'skipped';
    /** Whether it has yet to be done before its phase can close. */
    required: boolean;
    repeatable: boolean;
    timesDone: number;
    elementType: string;
    /** Its tasks that have not ended. */
    taskIds: string[];
  }[];
  milestones: {
    elementId: string;
    name: string | null;
    processId: string;
    phase: string | null;
    phaseVisit: number | null;
    /** Why it has not begun, or does not begin again. */
    unmet: (
      | {
          kind:
            | 'precondition'
            | 'entryCondition'
            | 'exitCondition'
            | 'completionCondition'
            | 'milestone'
            | 'activeElementsCollection';
          /** As the model writes it. */
          source: string;
          /** The variables that it asked for, and that are not set. */
          missing?: string[];
          /** Why it cannot be evaluated. */
          failure?: string;
        }
      | {
          kind: 'flow' | 'phase' | 'closing' | 'ordering' | 'repetition';
        }
    )[];
    status: 'waiting' | 'reached' | 'skipped';
  }[];
};

export type Project = {
  /** Those with a handler or an outbound binding. */
  taskTypes: string[];
  pools: string[];
  functions: string[];
};

export type Rebuild = {
  id: string;
  status: 'waiting' | 'running' | 'completed';
  requestedBy: string;
  requestedAt: string;
  endedAt: string | null;
  /** Cases that were compared with the lists. */
  checked: number;
  /** Those that were missing, behind or wrong there. */
  written: number;
  /** Documents that had no case. */
  removed: number;
  /** Cases that could not be written. The log names them. */
  failed: number;
};

export type Retention = {
  caseId: string;
  /** When it is to be archived, if it has ended and ever is. */
  dueAt: string | null;
  archivedAt: string | null;
  erasedAt: string | null;
  /** It is archived, and copies of its data have yet to be swept. */
  hasCopiesLeft: boolean;
  /** Also the lifted ones. */
  holds: {
    id: string;
    caseId: string;
    placedBy: string;
    placedAt: string;
    liftedBy: string | null;
    liftedAt: string | null;
    reason: string;
  }[];
};

export type Simulation = {
  now: string;
  status: 'active' | 'completed' | 'cancelled';
  dossier: JsonObject;
  tasks: {
    elementId: string;
    name: string | null;
    taskType: string | null;
    dossier: JsonObject;
    form: Form | null;
  }[];
  subscriptions: Subscription[];
  incidents: {
    elementId: string | null;
    code: string;
    message: string;
    fix: string;
  }[];
  log: string[];
  walk: Walk;
};

export type StartTimer = {
  type: string;
  elementId: string;
  dueAt: string | null;
  failure: {
    code: string;
    message: string;
    fix: string;
  } | null;
  failedAt: string | null;
};

export type Statistics = {
  type: string;
  version: number;
  /** How many `active` and `incidents` are counted in: the newest 10,000. */
  activeCases: number;
  /** How many the visits and times are taken from: the newest 500. */
  timedCases: number;
  elements: {
    elementId: string;
    name: string | null;
    /** Its time includes that of the elements in it. */
    isScope: boolean;
    active: number;
    incidents: number;
    visits: number;
    /** A visit that is under way counts with its time so far. */
    meanMs: number;
    longestMs: number;
  }[];
};

export type Status = {
  namespace: string;
  /** The severity of the worst finding. */
  verdict: 'outage' | 'fault' | 'warning' | 'healthy';
  findings: {
    /** Stable: programs may branch on it. More will be added. */
    code: string;
    severity: 'outage' | 'fault' | 'warning';
    /** Names no address, tenant or case. */
    summary: string;
    detail?: string;
    fix: string;
  }[];
  /** What was asked, and whether it answered. */
  checks: Record<string, boolean>;
  relay?: {
    name: string;
    delaySeconds?: number;
    slot?: {
      state: string;
      retainedBytes: number;
    };
  };
  connector?: {
    phase: string;
    reason?: string;
  };
  groups?: {
    group: string;
    members?: number;
    lanes: {
      lane: string;
      topic: string;
      partitions?: number;
      lag: number;
    }[];
  }[];
  /** Counting stops at 10,000. */
  waiting?: {
    incidents: number;
    deadLetters: number;
    unservedTasks: number;
    overdueTimers: number;
  };
  tables?: {
    table: string;
    bytes: number;
    estimatedRows: number;
  }[];
};

export type Subscription =
  | {
      elementId: string;
      kind: 'timer';
      dueAt: string;
    }
  | {
      elementId: string;
      kind: 'message' | 'signal';
      name: string;
      correlationKey: string | null;
    };

export type Task = {
  id: string;
  caseId: string;
  elementId: string;
  name: string | null;
  description: string | null;
  addedBy: string | null;
  kind: 'user' | 'automatic';
  status:
    | 'open'
    | 'started'
    | 'waiting'
    | 'awaiting'
    | 'retrying'
    | 'failed'
    | 'unserved'
    | 'throttled'
    | 'completing'
    | 'completed'
    | 'errored'
    | 'expired'
    | 'cancelled';
  holder: string | null;
  leaseEndsAt: string | null;
  assignee: string | null;
  owner: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: number | null;
  dueAt: string | null;
  followUpAt: string | null;
  expiresAt: string | null;
  formKey: string | null;
  taskType: string | null;
  pool: string | null;
  lane: 'normal' | 'bulk';
  attempt: number;
  retryAt: string | null;
  replyDueAt: string | null;
  lastFailure: {
    code: string;
    message: string;
    fix: string;
    stack?: string;
    /** In an inline task. */
    elementId?: string;
  } | null;
  createdAt: string;
  endedAt: string | null;
};

export type TaskWithData = {
  id: string;
  caseId: string;
  elementId: string;
  name: string | null;
  description: string | null;
  addedBy: string | null;
  kind: 'user' | 'automatic';
  status:
    | 'open'
    | 'started'
    | 'waiting'
    | 'awaiting'
    | 'retrying'
    | 'failed'
    | 'unserved'
    | 'throttled'
    | 'completing'
    | 'completed'
    | 'errored'
    | 'expired'
    | 'cancelled';
  holder: string | null;
  leaseEndsAt: string | null;
  assignee: string | null;
  owner: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: number | null;
  dueAt: string | null;
  followUpAt: string | null;
  expiresAt: string | null;
  formKey: string | null;
  taskType: string | null;
  pool: string | null;
  lane: 'normal' | 'bulk';
  attempt: number;
  retryAt: string | null;
  replyDueAt: string | null;
  lastFailure: {
    code: string;
    message: string;
    fix: string;
    stack?: string;
    /** In an inline task. */
    elementId?: string;
  } | null;
  createdAt: string;
  endedAt: string | null;
  dossier: JsonObject;
  draft: JsonObject | null;
  draftBy: string | null;
};

export type TimelineEntry = {
  at: string;
  /** That of its step in the history, or Commented, or CommentRemoved. */
  type: string;
  actor: string | null;
  text: string;
  /** What is public is also shown to those who may read the case but not inspect it, such as its applicant. */
  visibility: 'internal' | 'public';
  elementId: string | null;
  elementName: string | null;
  taskId: string | null;
  commentId: string | null;
};

export type TimerOfCase = {
  caseId: string;
  elementId: string;
  dueAt: string;
};

export type TraceEntry = {
  /** Of the case event whose transaction made the change. */
  sequence: number;
  at: string;
  actor: string;
  elementId: string | null;
  elementName: string | null;
  taskId: string | null;
  /** As in JSON Patch. */
  op: 'add' | 'replace' | 'remove';
  /** A JSON Pointer into the dossier. */
  path: string;
  before?: Json;
  after?: Json;
};

export type Walk = {
  type: string;
  version: number;
  elements: {
    elementId: string;
    completed: number;
    cancelled: number;
    active: number;
    /** For a call activity: the index of the process that it called. */
    called?: number;
  }[];
  /** The sequence flows that were taken. */
  flows: string[];
  /** The elements with an open incident. */
  stuck: string[];
};

export type Widget =
  | {
      kind: 'list';
      title?: string;
      /** In twelfths of a wide screen. */
      width?: number;
      of: 'cases' | 'tasks';
      /** The query of that list, such as `{mine: true, sort: "dueAt"}`. */
      filter?: Record<string, string | number | boolean | string[]>;
    }
  | {
      kind: 'count';
      title?: string;
      /** In twelfths of a wide screen. */
      width?: number;
      of: 'cases' | 'tasks';
      /** The query of that list, such as `{mine: true, sort: "dueAt"}`. */
      filter?: Record<string, string | number | boolean | string[]>;
    }
  | {
      kind: 'chart';
      title?: string;
      /** In twelfths of a wide screen. */
      width?: number;
      of: 'cases' | 'tasks';
      /** The query of that list, such as `{mine: true, sort: "dueAt"}`. */
      filter?: Record<string, string | number | boolean | string[]>;
      by: string;
    }
  | {
      kind: 'incidents';
      title?: string;
      /** In twelfths of a wide screen. */
      width?: number;
    }
  | {
      kind: 'part';
      title?: string;
      /** In twelfths of a wide screen. */
      width?: number;
      part:
        | 'summary'
        | 'tasks'
        | 'plan'
        | 'dossier'
        | 'diagram'
        | 'timeline'
        | 'trace'
        | 'decisions'
        | 'comments'
        | 'problems';
    };

export interface Operations {
  /** Deploy one BPMN or DMN file as the body, or several with their resources as multipart/form-data: all or none. */
  deploy: {
    input: {
      name?: string;
    };
    reply: Deployment;
  };
  /** List the latest version of each case type. */
  listCaseTypes: {
    input: {
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: CaseType[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a case type with its dossier's JSON Schema, by default in its latest version. */
  getCaseType: {
    input: {
      version?: number;
      type: string;
    };
    reply: {
      type: string;
      version: number;
      name: string | null;
      deployedAt: string;
      /** What the caller may do with every case of the type. */
      rights: string[];
      dossierSchema: JsonObject | null;
    };
  };
  /** Read a case type's BPMN file with its schema and forms, by default in its latest version. */
  getModelFiles: {
    input: {
      version?: number;
      type: string;
    };
    reply: ModelFiles;
  };
  /** Read the form that starts a case of a type, by default in its latest version. */
  getStartForm: {
    input: {
      version?: number;
      type: string;
    };
    reply: Form;
  };
  /** Read where a type's cases are, and how long they stay there, by default in its latest version. */
  getStatistics: {
    input: {
      version?: number;
      type: string;
    };
    reply: Statistics;
  };
  /** Start a case on the latest version of its type. */
  startCase: {
    input: {
      type: string;
      businessKey?: string | null;
      dossier?: JsonObject;
      /** Published with every case event, unlike the dossier. */
      metadata?: {
        title?: string;
        labels?: Record<string, string>;
        people?: Record<string, string[]>;
        links?: {
          relation: string;
          caseId?: string;
          url?: string;
          title?: string;
        }[];
      };
      /** A low case runs in the bulk lane. */
      priority?: 'normal' | 'low';
    };
    reply: CaseSummary;
    waited: Case;
  };
  /** List cases, newest first. */
  listCases: {
    input: {
      type?: string;
      version?: number;
      businessKey?: string;
      /** Cases with a link to this case's id, or this URL. */
      linkedTo?: string;
      /** Cases with a link of this relation. */
      relation?: string;
      status?: 'active' | 'completed' | 'cancelled';
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: CaseSummary[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a case with its dossier, open tasks and incidents. */
  getCase: {
    input: {
      id: string;
    };
    reply: Case;
  };
  /** Read what happened to a case, oldest first. */
  getHistory: {
    input: {
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: HistoryEntry[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a case's dossier, with its ETag. */
  getDossier: {
    input: {
      id: string;
    };
    reply: JsonObject;
  };
  /** Change the dossier at once, if it is as it was read. In a merge patch, null removes a field. */
  patchDossier: {
    input: {
      id: string;
    };
    reply: JsonObject;
    waited: Case;
  };
  /** Set a case's title or some of its labels. Null removes. */
  relabelCase: {
    input: {
      id: string;
      title?: string | null;
      labels?: Record<string, string | null>;
    };
    reply: {
      title?: string;
      labels?: Record<string, string>;
      people?: Record<string, string[]>;
      links?: {
        relation: string;
        caseId?: string;
        url?: string;
        title?: string;
      }[];
    };
  };
  /** Add users to a case's people, or remove them. */
  changePeople: {
    input: {
      id: string;
      add?: Record<string, string[]>;
      remove?: Record<string, string[]>;
    };
    reply: {
      title?: string;
      labels?: Record<string, string>;
      people?: Record<string, string[]>;
      links?: {
        relation: string;
        caseId?: string;
        url?: string;
        title?: string;
      }[];
    };
  };
  /** Link a case to other cases and outside sources, or remove links. */
  changeLinks: {
    input: {
      id: string;
      add?: {
        relation: string;
        caseId?: string;
        url?: string;
        title?: string;
      }[];
      remove?: {
        relation: string;
        caseId?: string;
        url?: string;
        title?: string;
      }[];
    };
    reply: {
      title?: string;
      labels?: Record<string, string>;
      people?: Record<string, string[]>;
      links?: {
        relation: string;
        caseId?: string;
        url?: string;
        title?: string;
      }[];
    };
  };
  /** Send a message to the case that waits for it, or start one. */
  sendMessage: {
    input: {
      name: string;
      id?: string;
      /** A number counts as its text. */
      correlationKey?: string | number;
      caseId?: string;
      payload?: JsonObject;
      /** For how many seconds it is kept if nothing waits for it yet. By default an hour. */
      ttl?: number;
    };
    reply: {
      messageId: string;
    };
    waited: Case | Message;
  };
  /** List messages and signals with what has become of them, newest first. */
  listMessages: {
    input: {
      kind?: 'message' | 'signal';
      status?: 'routed' | 'buffered' | 'broadcasting' | 'delivered' | 'expired' | 'unmatched' | 'discarded';
      name?: string;
      correlationKey?: string;
      caseId?: string;
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: Message[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Send a signal to all that waits for it. */
  sendSignal: {
    input: {
      name: string;
      id?: string;
      /** A number counts as its text. */
      correlationKey?: string | number;
      caseId?: string;
      payload?: JsonObject;
      /** For how many seconds it is kept if nothing waits for it yet. By default an hour if it goes by a key, else 0. */
      ttl?: number;
    };
    reply: {
      messageId: string;
    };
    waited: Case | Message;
  };
  /** Read a message or a signal with its payload. */
  getMessage: {
    input: {
      id: string;
    };
    reply: MessageWithPayload;
  };
  /** Take a message or a signal out of the buffer. */
  discardMessage: {
    input: {
      id: string;
    };
    reply: MessageWithPayload;
  };
  /** Send a copy of a message or a signal that reached no case. */
  resendMessage: {
    input: {
      id: string;
    };
    reply: {
      messageId: string;
    };
    waited: Case | Message;
  };
  /** Read a user task's form, by which its data is judged. */
  getTaskForm: {
    input: {
      id: string;
    };
    reply: Form;
  };
  /** List tasks, oldest first; without a status, those that still need work. */
  listTasks: {
    input: {
      caseId?: string;
      type?: string;
      elementId?: string;
      assignee?: string;
      candidateGroup?: string;
      /** Only the user tasks that are assigned or offered to the caller. */
      mine?: boolean;
      kind?: 'user' | 'automatic';
      taskType?: string;
      status?:
        | 'open'
        | 'started'
        | 'waiting'
        | 'awaiting'
        | 'retrying'
        | 'failed'
        | 'unserved'
        | 'throttled'
        | 'completing'
        | 'completed'
        | 'errored'
        | 'expired'
        | 'cancelled';
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: Task[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a task with its data and draft. */
  getTask: {
    input: {
      id: string;
    };
    reply: TaskWithData;
  };
  /** Take a user task and lock its case; get the task with its data. */
  startTask: {
    input: {
      id: string;
      dossier?: JsonObject;
    };
    reply: TaskWithData;
  };
  /** Renew the lease on a started task; get the task with its data. */
  renewTask: {
    input: {
      id: string;
    };
    reply: TaskWithData;
  };
  /** Keep an unfinished form with a started task. */
  saveDraft: {
    input: {
      id: string;
      dossier: JsonObject;
    };
    reply: Task;
  };
  /** Give a started task back; a dossier is kept as its draft. */
  releaseTask: {
    input: {
      id: string;
      dossier?: JsonObject;
    };
    reply: Task;
  };
  /** Assign a task; null offers it to its candidates. */
  assignTask: {
    input: {
      id: string;
      assignee: string | null;
    };
    reply: Task;
  };
  /** Have someone else do a task, and stay its owner. */
  delegateTask: {
    input: {
      id: string;
      assignee: string;
    };
    reply: Task;
  };
  /** Move or clear the dates of a task. */
  rescheduleTask: {
    input: {
      id: string;
      dueAt?: string | null;
      followUpAt?: string | null;
    };
    reply: Task;
  };
  /** Hand in a user task, and add its result to the dossier. */
  completeTask: {
    input: {
      id: string;
      dossier?: JsonObject;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** End a user task with a BPMN error that the model catches. */
  throwTaskError: {
    input: {
      id: string;
      code: string;
      message?: string;
      dossier?: JsonObject;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Raise an escalation from a user task, which stays open unless the model interrupts it. */
  escalateTask: {
    input: {
      id: string;
      code: string;
      dossier?: JsonObject;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Search, filter and sort cases. */
  getCaseList: {
    input: {
      /** Beginnings of words. Case and accents are ignored. */
      search?: string;
      /** Repeat it for any of several. */
      type?: string | string[];
      /** Repeat it for any of several. */
      businessKey?: string | string[];
      /** One of the case's people, in any part. */
      person?: string | string[];
      /** A case that it links to. */
      linkedTo?: string | string[];
      createdFrom?: string;
      createdBefore?: string;
      /** The header Caseline-Write of an answer. The request waits until the lists show that write. */
      after?: string | string[];
      /** Repeat it for any of several. */
      status?: 'active' | 'completed' | 'cancelled' | ('active' | 'completed' | 'cancelled')[];
      /** Archived cases. False gives the rest. */
      archived?: boolean;
      updatedFrom?: string;
      updatedBefore?: string;
      /** one of createdAt, updatedAt, title, businessKey, label.NAME, with a minus before it for the highest first */
      sort?: string;
      cursor?: string;
      limit?: number;
      [named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]:
        | string
        | number
        | string[]
        | undefined;
    };
    reply: {
      items: ListedCase[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
      /** The lists do not show a write in `after` yet, or are still being filled for the first time. */
      behind: boolean;
    };
  };
  /** Count cases, in all and by a field. */
  countCaseList: {
    input: {
      /** Beginnings of words. Case and accents are ignored. */
      search?: string;
      /** Repeat it for any of several. */
      type?: string | string[];
      /** Repeat it for any of several. */
      businessKey?: string | string[];
      /** One of the case's people, in any part. */
      person?: string | string[];
      /** A case that it links to. */
      linkedTo?: string | string[];
      createdFrom?: string;
      createdBefore?: string;
      /** The header Caseline-Write of an answer. The request waits until the lists show that write. */
      after?: string | string[];
      /** Repeat it for any of several. */
      status?: 'active' | 'completed' | 'cancelled' | ('active' | 'completed' | 'cancelled')[];
      /** Archived cases. False gives the rest. */
      archived?: boolean;
      updatedFrom?: string;
      updatedBefore?: string;
      /** one of type, status, version, archived, label.NAME, people.NAME */
      by?: string;
      limit?: number;
      [named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]:
        | string
        | number
        | string[]
        | undefined;
    };
    reply: {
      total: number;
      /** The largest first. Empty without `by`. */
      groups: {
        value: string | null;
        count: number;
      }[];
      /** How many groups lie beyond the limit. */
      groupsLeftOut: number;
      /** The lists do not show a write in `after` yet, or are still being filled for the first time. */
      behind: boolean;
    };
  };
  /** List the open user tasks of one case. */
  getCaseTaskList: {
    input: {
      /** Beginnings of words. Case and accents are ignored. */
      search?: string;
      /** Repeat it for any of several. */
      type?: string | string[];
      /** Repeat it for any of several. */
      businessKey?: string | string[];
      /** One of the case's people, in any part. */
      person?: string | string[];
      /** A case that it links to. */
      linkedTo?: string | string[];
      createdFrom?: string;
      createdBefore?: string;
      /** The header Caseline-Write of an answer. The request waits until the lists show that write. */
      after?: string | string[];
      /** What the caller may work on. False gives the rest. */
      mine?: boolean;
      /** What is offered to one of the caller's groups, whether or not it has an assignee. False gives the rest. */
      myGroups?: boolean;
      /** What has no assignee. False gives the rest. */
      unassigned?: boolean;
      /** What is past its due time. False gives the rest. */
      overdue?: boolean;
      status?: 'open' | 'started';
      /** Repeat it for any of several. */
      elementId?: string | string[];
      /** Repeat it for any of several. */
      assignee?: string | string[];
      /** Who has started it. */
      holder?: string | string[];
      /** Who delegated it. */
      owner?: string | string[];
      /** Repeat it for any of several. */
      candidateUser?: string | string[];
      /** Repeat it for any of several. */
      candidateGroup?: string | string[];
      dueFrom?: string;
      dueBefore?: string;
      followUpFrom?: string;
      followUpBefore?: string;
      priorityAtLeast?: number;
      priorityAtMost?: number;
      /** one of createdAt, dueAt, followUpAt, priority, name, title, businessKey, label.NAME, with a minus before it for the highest first */
      sort?: string;
      cursor?: string;
      limit?: number;
      id: string;
      [named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]:
        | string
        | number
        | string[]
        | undefined;
    };
    reply: {
      items: ListedTask[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
      /** The lists do not show a write in `after` yet, or are still being filled for the first time. */
      behind: boolean;
    };
  };
  /** Search, filter and sort open user tasks. */
  getWorkList: {
    input: {
      /** Beginnings of words. Case and accents are ignored. */
      search?: string;
      /** Repeat it for any of several. */
      type?: string | string[];
      /** Repeat it for any of several. */
      businessKey?: string | string[];
      /** One of the case's people, in any part. */
      person?: string | string[];
      /** A case that it links to. */
      linkedTo?: string | string[];
      createdFrom?: string;
      createdBefore?: string;
      /** The header Caseline-Write of an answer. The request waits until the lists show that write. */
      after?: string | string[];
      /** What the caller may work on. False gives the rest. */
      mine?: boolean;
      /** What is offered to one of the caller's groups, whether or not it has an assignee. False gives the rest. */
      myGroups?: boolean;
      /** What has no assignee. False gives the rest. */
      unassigned?: boolean;
      /** What is past its due time. False gives the rest. */
      overdue?: boolean;
      status?: 'open' | 'started';
      /** Repeat it for any of several. */
      elementId?: string | string[];
      /** Repeat it for any of several. */
      assignee?: string | string[];
      /** Who has started it. */
      holder?: string | string[];
      /** Who delegated it. */
      owner?: string | string[];
      /** Repeat it for any of several. */
      candidateUser?: string | string[];
      /** Repeat it for any of several. */
      candidateGroup?: string | string[];
      dueFrom?: string;
      dueBefore?: string;
      followUpFrom?: string;
      followUpBefore?: string;
      priorityAtLeast?: number;
      priorityAtMost?: number;
      /** one of createdAt, dueAt, followUpAt, priority, name, title, businessKey, label.NAME, with a minus before it for the highest first */
      sort?: string;
      cursor?: string;
      limit?: number;
      [named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]:
        | string
        | number
        | string[]
        | undefined;
    };
    reply: {
      items: ListedTask[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
      /** The lists do not show a write in `after` yet, or are still being filled for the first time. */
      behind: boolean;
    };
  };
  /** Count open user tasks, in all and by a field. */
  countWorkList: {
    input: {
      /** Beginnings of words. Case and accents are ignored. */
      search?: string;
      /** Repeat it for any of several. */
      type?: string | string[];
      /** Repeat it for any of several. */
      businessKey?: string | string[];
      /** One of the case's people, in any part. */
      person?: string | string[];
      /** A case that it links to. */
      linkedTo?: string | string[];
      createdFrom?: string;
      createdBefore?: string;
      /** The header Caseline-Write of an answer. The request waits until the lists show that write. */
      after?: string | string[];
      /** What the caller may work on. False gives the rest. */
      mine?: boolean;
      /** What is offered to one of the caller's groups, whether or not it has an assignee. False gives the rest. */
      myGroups?: boolean;
      /** What has no assignee. False gives the rest. */
      unassigned?: boolean;
      /** What is past its due time. False gives the rest. */
      overdue?: boolean;
      status?: 'open' | 'started';
      /** Repeat it for any of several. */
      elementId?: string | string[];
      /** Repeat it for any of several. */
      assignee?: string | string[];
      /** Who has started it. */
      holder?: string | string[];
      /** Who delegated it. */
      owner?: string | string[];
      /** Repeat it for any of several. */
      candidateUser?: string | string[];
      /** Repeat it for any of several. */
      candidateGroup?: string | string[];
      dueFrom?: string;
      dueBefore?: string;
      followUpFrom?: string;
      followUpBefore?: string;
      priorityAtLeast?: number;
      priorityAtMost?: number;
      /** one of type, status, elementId, name, assignee, holder, candidateGroup, priority, label.NAME, people.NAME */
      by?: string;
      limit?: number;
      [named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]:
        | string
        | number
        | string[]
        | undefined;
    };
    reply: {
      total: number;
      /** The largest first. Empty without `by`. */
      groups: {
        value: string | null;
        count: number;
      }[];
      /** How many groups lie beyond the limit. */
      groupsLeftOut: number;
      /** The lists do not show a write in `after` yet, or are still being filled for the first time. */
      behind: boolean;
    };
  };
  /** Compare the lists with the cases and mend them, while both are in use. */
  rebuildLists: {
    input: Record<never, never>;
    reply: Rebuild;
  };
  /** Read how far the latest rebuild of the lists has come. */
  getListsRebuild: {
    input: Record<never, never>;
    reply: Rebuild;
  };
  /** Read what can be done in a case, and what the rest waits for. */
  getPlan: {
    input: {
      id: string;
    };
    reply: Plan;
  };
  /** Add a one-off user task to a case. */
  addTask: {
    input: {
      id: string;
      name: string;
      description?: string;
      assignee?: string;
      candidateUsers?: string[];
      candidateGroups?: string[];
      dueAt?: string;
      /** The element id of an open phase. */
      phase?: string;
      /** If that phase is open more than once. */
      phaseVisit?: number;
      /** It keeps its phase, or else the case, from closing. */
      required?: boolean;
    };
    reply: Task;
  };
  /** Take back a one-off task that nobody has started. */
  withdrawTask: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** List incidents, oldest first; without a status, the open ones. */
  listIncidents: {
    input: {
      caseId?: string;
      type?: string;
      elementId?: string;
      code?: string;
      status?: 'open' | 'resolved';
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: Incident[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Count the open incidents by case type, element and code: the 200 largest groups. */
  countIncidents: {
    input: {
      caseId?: string;
      type?: string;
      elementId?: string;
      code?: string;
    };
    reply: {
      items: IncidentCount[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read an incident, with the task's result if it keeps one. */
  getIncident: {
    input: {
      id: string;
    };
    reply: IncidentWithResult;
  };
  /** List the tasks that hold their case's lock. */
  listLocks: {
    input: {
      caseId?: string;
      /** Locked before this time. */
      before?: string;
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: LockOfCase[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** List the commands that wait in their case. */
  listParkedCommands: {
    input: {
      caseId?: string;
      /** Parked before this time. */
      before?: string;
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: ParkedOfCase[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** List the cases' timers, soonest first. */
  listTimers: {
    input: {
      caseId?: string;
      /** Due before this time. */
      before?: string;
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: TimerOfCase[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Cancel a case, whatever holds or blocks it. */
  cancelCase: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Take the lock from whatever holds it. */
  unlockCase: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Hold up all work on a case. */
  pauseCase: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Let a paused case go on. */
  resumeCase: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Set or remove fields of the dossier, past the lock. */
  editDossier: {
    input: {
      id: string;
      dossier?: JsonObject;
      /** The fields to take out. */
      remove?: string[];
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Drop a command that is parked, or kept in an incident. */
  discardCommand: {
    input: {
      id: string;
      commandId: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Take a task from whoever has it, and offer it afresh. */
  reopenTask: {
    input: {
      id: string;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Give a task its result in place of its handler. */
  supplyResult: {
    input: {
      id: string;
      dossier?: JsonObject;
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Run again what failed, from its last save point. With data, that is corrected. */
  retryIncident: {
    input: {
      id: string;
      dossier?: JsonObject;
      /** The fields to take out. */
      remove?: string[];
    };
    reply: {
      caseId: string;
      commandId: string;
    };
    waited: Case;
  };
  /** Take a running case to another version of its model. */
  migrateCase: {
    input: {
      id: string;
      /** The id of a called process. By default the case's own. */
      process?: string;
      /** The one to go to. By default the latest. */
      version?: number;
      /** From the old id of an element or a flow to its new one. */
      mapping?: Record<string, string>;
      /** By their old ids, the elements whose task, timer or subscription is made afresh, and the flows whose token at a join is given up. */
      reset?: string[];
      /** The fields to take out. */
      remove?: string[];
      dossier?: JsonObject;
      /** Only say what would happen. */
      dryRun?: boolean;
    };
    reply:
      | Forecast
      | {
          caseId: string;
          commandId: string;
        }
      | Case;
  };
  /** Cancel what waits at some elements, and start before others. */
  moveTokens: {
    input: {
      id: string;
      /** The elements at which all that waits is cancelled. */
      cancel?: string[];
      /** The elements before which a token starts. For a join, the flow by which it comes. */
      start?: string[];
      /** The id of a called process. By default the case's own. */
      process?: string;
      /** A visit, such as one instance of a multi-instance. */
      within?: number;
      dossier?: JsonObject;
      /** The fields to take out. */
      remove?: string[];
      /** Only say what would happen. */
      dryRun?: boolean;
    };
    reply:
      | Forecast
      | {
          caseId: string;
          commandId: string;
        }
      | Case;
  };
  /** Read in words who did what in a case, oldest first. */
  getTimeline: {
    input: {
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: TimelineEntry[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read the changes to a case's dossier, field by field, oldest first. */
  getTrace: {
    input: {
      /** Only the changes to this field, to what is inside it, and to what it is inside. */
      path?: string;
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: TraceEntry[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read which elements and flows a case has passed, where it is, and where it is stuck. */
  getPath: {
    input: {
      id: string;
    };
    reply: Path;
  };
  /** List the comments on a case, oldest first. */
  listComments: {
    input: {
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: Comment[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Comment on a case. It is internal, unless it says otherwise. */
  addComment: {
    input: {
      id: string;
      text: string;
      /** What is public is also shown to those who may read the case but not inspect it, such as its applicant. */
      visibility?: 'internal' | 'public';
    };
    reply: Comment;
  };
  /** Remove a comment, as its author or an admin. */
  removeComment: {
    input: {
      id: string;
      commentId: string;
    };
    reply: {
      caseId: string;
      id: string;
    };
  };
  /** Read a decision's table and its DMN file, by default in its latest version. */
  getDecision: {
    input: {
      version?: number;
      decisionId: string;
    };
    reply: DecisionWithFile;
  };
  /** List the decisions that a case has evaluated, with the rules that matched, oldest first. */
  listCaseDecisions: {
    input: {
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: DecisionEvaluation[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read the table of a decision that a case has evaluated, by default in the version that it used last. */
  getCaseDecision: {
    input: {
      version?: number;
      id: string;
      decisionId: string;
    };
    reply: Decision;
  };
  /** Read when a case is to be archived or was, and its legal holds. */
  getRetention: {
    input: {
      id: string;
    };
    reply: Retention;
  };
  /** Keep a case from being archived or erased. */
  placeHold: {
    input: {
      id: string;
      reason: string;
    };
    reply: {
      id: string;
      caseId: string;
      placedBy: string;
      placedAt: string;
      liftedBy: string | null;
      liftedAt: string | null;
      caseArchivedAt: string | null;
    };
  };
  /** Lift a legal hold. */
  liftHold: {
    input: {
      id: string;
      holdId: string;
    };
    reply: {
      id: string;
      caseId: string;
      placedBy: string;
      placedAt: string;
      liftedBy: string | null;
      liftedAt: string | null;
      caseArchivedAt: string | null;
    };
  };
  /** Have a finished case archived now. */
  archiveCase: {
    input: {
      id: string;
    };
    reply: Retention;
  };
  /** Remove all personal data of a finished case, for good. */
  eraseCase: {
    input: {
      id: string;
    };
    reply: Retention;
  };
  /** Hold up every case of a type. */
  pauseCaseType: {
    input: {
      type: string;
    };
    reply: {
      scope: 'case-type' | 'task-type';
      name: string;
      paused: boolean;
      changed: boolean;
    };
  };
  /** Let every case of a type go on. */
  resumeCaseType: {
    input: {
      type: string;
    };
    reply: {
      scope: 'case-type' | 'task-type';
      name: string;
      paused: boolean;
      changed: boolean;
    };
  };
  /** Hold up every automatic task of a type. */
  pauseTaskType: {
    input: {
      taskType: string;
    };
    reply: {
      scope: 'case-type' | 'task-type';
      name: string;
      paused: boolean;
      changed: boolean;
    };
  };
  /** Let every automatic task of a type go on. */
  resumeTaskType: {
    input: {
      taskType: string;
    };
    reply: {
      scope: 'case-type' | 'task-type';
      name: string;
      paused: boolean;
      changed: boolean;
    };
  };
  /** List the case types and task types that are paused. */
  listPauses: {
    input: Record<never, never>;
    reply: {
      items: Pause[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** List the timer start events: when each is due, and why it fails if it does. */
  listStartTimers: {
    input: Record<never, never>;
    reply: {
      items: StartTimer[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Complete many tasks, cancel or migrate many cases, or retry many incidents, in the bulk lane. */
  startBatch: {
    input: {
      action: 'complete-tasks' | 'cancel-cases' | 'migrate-cases' | 'retry-incidents';
      filter?: {
        caseId?: string;
        type?: string;
        elementId?: string;
        assignee?: string;
        candidateGroup?: string;
        version?: number;
        businessKey?: string;
        /** Cases with a link to this case's id, or this URL. */
        linkedTo?: string;
        /** Cases with a link of this relation. */
        relation?: string;
        code?: string;
        kind?: 'user';
        status?: string;
      };
      /** Of tasks, cases or incidents, in place of a filter. */
      ids?: string[];
      dossier?: JsonObject;
      migration?: {
        /** The id of a called process. By default the case's own. */
        process?: string;
        /** The one to go to. By default the latest. */
        version?: number;
        /** From the old id of an element or a flow to its new one. */
        mapping?: Record<string, string>;
        /** By their old ids, the elements whose task, timer or subscription is made afresh, and the flows whose token at a join is given up. */
        reset?: string[];
        /** The fields to take out. */
        remove?: string[];
      };
      /** Only count the items, and try a migration on each. */
      dryRun?: boolean;
    };
    reply: BatchForecast | Batch;
  };
  /** List batches, newest first. */
  listBatches: {
    input: {
      status?: 'running' | 'paused' | 'completed' | 'cancelled';
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: Batch[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a batch with its progress. */
  getBatch: {
    input: {
      id: string;
    };
    reply: Batch;
  };
  /** List how each item of a batch has fared. */
  listBatchItems: {
    input: {
      status?: 'pending' | 'sent' | 'applied' | 'refused' | 'failed';
      cursor?: string;
      limit?: number;
      id: string;
    };
    reply: {
      items: BatchItem[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Set a batch to paused. The items that were sent still run. */
  pauseBatch: {
    input: {
      id: string;
    };
    reply: Batch;
  };
  /** Set a batch to running. The items that were sent still run. */
  resumeBatch: {
    input: {
      id: string;
    };
    reply: Batch;
  };
  /** Set a batch to cancelled. The items that were sent still run. */
  cancelBatch: {
    input: {
      id: string;
    };
    reply: Batch;
  };
  /** List dead letters, oldest first; without a status, the open ones. */
  listDeadLetters: {
    input: {
      group?: string;
      topic?: string;
      code?: 'UNDECODABLE' | 'TOO_LARGE' | 'UNMAPPABLE' | 'TOO_OLD' | 'NOT_APPLICABLE';
      /** Set aside at or after this time. */
      createdFrom?: string;
      status?: 'open' | 'replaying' | 'replayed' | 'discarded';
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: DeadLetter[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Count dead letters by group, topic and code; without a status, the open ones. */
  countDeadLetters: {
    input: {
      group?: string;
      topic?: string;
      code?: 'UNDECODABLE' | 'TOO_LARGE' | 'UNMAPPABLE' | 'TOO_OLD' | 'NOT_APPLICABLE';
      /** Set aside at or after this time. */
      createdFrom?: string;
      status?: 'open' | 'replaying' | 'replayed' | 'discarded';
    };
    reply: {
      items: DeadLetterCount[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Read a dead letter with its whole record. */
  getDeadLetter: {
    input: {
      id: string;
    };
    reply: DeadLetterWithRecord;
  };
  /** Have a dead letter handed to its consumer group again. */
  replayDeadLetter: {
    input: {
      id: string;
    };
    reply: DeadLetter;
  };
  /** Have each dead letter that matches handed to its consumer group again. */
  replayDeadLetters: {
    input: {
      filter: {
        group?: string;
        topic?: string;
        code?: 'UNDECODABLE' | 'TOO_LARGE' | 'UNMAPPABLE' | 'TOO_OLD' | 'NOT_APPLICABLE';
        /** Set aside at or after this time. */
        createdFrom?: string;
        status?: 'open' | 'discarded';
      };
    };
    reply: {
      count: number;
    };
  };
  /** Close a dead letter without applying it. */
  discardDeadLetter: {
    input: {
      id: string;
    };
    reply: DeadLetter;
  };
  /** Close each dead letter that matches without applying it. */
  discardDeadLetters: {
    input: {
      filter: {
        group?: string;
        topic?: string;
        code?: 'UNDECODABLE' | 'TOO_LARGE' | 'UNMAPPABLE' | 'TOO_OLD' | 'NOT_APPLICABLE';
        /** Set aside at or after this time. */
        createdFrom?: string;
        status?: 'open' | 'replaying';
      };
    };
    reply: {
      count: number;
    };
  };
  /** Get a text that changes when a case does, or wait until it does. */
  getCaseRevision: {
    input: {
      since?: string;
      id: string;
    };
    reply: {
      revision: string;
    };
  };
  /** Get a text that changes when a listed case does, or wait until it does. */
  getListsRevision: {
    input: {
      since?: string;
    };
    reply: {
      revision: string;
    };
  };
  /** Say whom the token signs in: the tenant, the user, their groups and their roles. */
  getMe: {
    input: Record<never, never>;
    reply: Me;
  };
  /** Make a key that signs in as a user with groups and roles. Its token is shown only here. */
  createApiKey: {
    input: {
      user: string;
      groups?: string[];
      roles?: ('case-worker' | 'modeller' | 'operator' | 'auditor' | 'system' | 'external-worker' | 'admin')[];
      /** By default it never expires. */
      expiresAt?: string;
    };
    reply: {
      id: string;
      user: string;
      groups: string[];
      roles: ('case-worker' | 'modeller' | 'operator' | 'auditor' | 'system' | 'external-worker' | 'admin')[];
      createdBy: string;
      createdAt: string;
      expiresAt: string | null;
      revokedAt: string | null;
      token: string;
    };
  };
  /** List the keys, oldest first. */
  listApiKeys: {
    input: {
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: ApiKey[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Revoke a key. */
  revokeApiKey: {
    input: {
      id: string;
    };
    reply: ApiKey;
  };
  /** Stream the event log for process mining. If it cannot be finished, the connection is cut. */
  exportEventLog: {
    input: {
      format?: 'csv' | 'jsonl';
      type?: string;
      status?: 'active' | 'completed' | 'cancelled';
      createdFrom?: string;
      createdBefore?: string;
      elements?: 'tasks' | 'all';
      lifecycle?: 'all' | 'complete';
    };
    reply: never;
  };
  /** List who read, changed or was refused what, newest first. */
  listAudit: {
    input: {
      user?: string;
      caseId?: string;
      target?: string;
      operation?: string;
      outcome?: 'read' | 'changed' | 'repeated' | 'refused' | 'hidden';
      requestId?: string;
      from?: string;
      before?: string;
      cursor?: string;
      limit?: number;
    };
    reply: {
      items: {
        id: string;
        at: string;
        requestId: string | null;
        address: string | null;
        user: string | null;
        roles: string[];
        signedInWith: string | null;
        keyId: string | null;
        operation: string;
        target: string | null;
        caseIds: string[];
        /** read, changed, repeated, refused, hidden */
        outcome: string;
        code: string | null;
        count: number;
      }[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** List the task types, pools and functions that this process's project has. */
  getProject: {
    input: Record<never, never>;
    reply: Project;
  };
  /** Check files as a deployment would, and against the project. Nothing is stored. */
  checkModels: {
    input: {
      name?: string;
      /** Also returns the files, decoded. */
      withText?: boolean;
    };
    reply: Check;
  };
  /** Run a scenario's steps, given as JSON in the form field `steps`, on files. Nothing is stored, and no handler runs. */
  simulate: {
    input: Record<never, never>;
    reply: Simulation;
  };
  /** List the project's dashboards that are for the caller. */
  listDashboards: {
    input: Record<never, never>;
    reply: {
      items: Dashboard[];
      /** The cursor of the next page, if there is one. */
      next: string | null;
    };
  };
  /** Say how the namespace stands, what is wrong, and the fix. */
  getStatus: {
    input: {
      /** Adds the checks of "caseline doctor". */
      thorough?: boolean;
    };
    reply: Status;
  };
}

/** @internal */
export const routes: Record<keyof Operations, [method: string, path: string, kind?: 'list']> = {
  deploy: ['POST', '/v1/deployments'],
  listCaseTypes: ['GET', '/v1/case-types'],
  getCaseType: ['GET', '/v1/case-types/{type}'],
  getModelFiles: ['GET', '/v1/case-types/{type}/files'],
  getStartForm: ['GET', '/v1/case-types/{type}/form'],
  getStatistics: ['GET', '/v1/case-types/{type}/statistics'],
  startCase: ['POST', '/v1/cases'],
  listCases: ['GET', '/v1/cases'],
  getCase: ['GET', '/v1/cases/{id}'],
  getHistory: ['GET', '/v1/cases/{id}/history'],
  getDossier: ['GET', '/v1/cases/{id}/dossier'],
  patchDossier: ['PATCH', '/v1/cases/{id}/dossier'],
  relabelCase: ['POST', '/v1/cases/{id}/relabel'],
  changePeople: ['POST', '/v1/cases/{id}/people'],
  changeLinks: ['POST', '/v1/cases/{id}/links'],
  sendMessage: ['POST', '/v1/messages'],
  listMessages: ['GET', '/v1/messages'],
  sendSignal: ['POST', '/v1/signals'],
  getMessage: ['GET', '/v1/messages/{id}'],
  discardMessage: ['POST', '/v1/messages/{id}/discard'],
  resendMessage: ['POST', '/v1/messages/{id}/resend'],
  getTaskForm: ['GET', '/v1/tasks/{id}/form'],
  listTasks: ['GET', '/v1/tasks'],
  getTask: ['GET', '/v1/tasks/{id}'],
  startTask: ['POST', '/v1/tasks/{id}/start'],
  renewTask: ['POST', '/v1/tasks/{id}/renew'],
  saveDraft: ['POST', '/v1/tasks/{id}/draft'],
  releaseTask: ['POST', '/v1/tasks/{id}/release'],
  assignTask: ['POST', '/v1/tasks/{id}/assign'],
  delegateTask: ['POST', '/v1/tasks/{id}/delegate'],
  rescheduleTask: ['POST', '/v1/tasks/{id}/reschedule'],
  completeTask: ['POST', '/v1/tasks/{id}/complete'],
  throwTaskError: ['POST', '/v1/tasks/{id}/throw-error'],
  escalateTask: ['POST', '/v1/tasks/{id}/escalate'],
  getCaseList: ['GET', '/v1/lists/cases', 'list'],
  countCaseList: ['GET', '/v1/lists/cases/counts', 'list'],
  getCaseTaskList: ['GET', '/v1/lists/cases/{id}/tasks', 'list'],
  getWorkList: ['GET', '/v1/lists/tasks', 'list'],
  countWorkList: ['GET', '/v1/lists/tasks/counts', 'list'],
  rebuildLists: ['POST', '/v1/lists/rebuild'],
  getListsRebuild: ['GET', '/v1/lists/rebuild'],
  getPlan: ['GET', '/v1/cases/{id}/plan'],
  addTask: ['POST', '/v1/cases/{id}/tasks'],
  withdrawTask: ['POST', '/v1/tasks/{id}/withdraw'],
  listIncidents: ['GET', '/v1/incidents'],
  countIncidents: ['GET', '/v1/incidents/counts'],
  getIncident: ['GET', '/v1/incidents/{id}'],
  listLocks: ['GET', '/v1/locks'],
  listParkedCommands: ['GET', '/v1/parked-commands'],
  listTimers: ['GET', '/v1/timers'],
  cancelCase: ['POST', '/v1/cases/{id}/cancel'],
  unlockCase: ['POST', '/v1/cases/{id}/unlock'],
  pauseCase: ['POST', '/v1/cases/{id}/pause'],
  resumeCase: ['POST', '/v1/cases/{id}/resume'],
  editDossier: ['POST', '/v1/cases/{id}/edit'],
  discardCommand: ['POST', '/v1/cases/{id}/commands/{commandId}/discard'],
  reopenTask: ['POST', '/v1/tasks/{id}/reopen'],
  supplyResult: ['POST', '/v1/tasks/{id}/supply'],
  retryIncident: ['POST', '/v1/incidents/{id}/retry'],
  migrateCase: ['POST', '/v1/cases/{id}/migrate'],
  moveTokens: ['POST', '/v1/cases/{id}/move'],
  getTimeline: ['GET', '/v1/cases/{id}/timeline'],
  getTrace: ['GET', '/v1/cases/{id}/trace'],
  getPath: ['GET', '/v1/cases/{id}/path'],
  listComments: ['GET', '/v1/cases/{id}/comments'],
  addComment: ['POST', '/v1/cases/{id}/comments'],
  removeComment: ['POST', '/v1/cases/{id}/comments/{commentId}/remove'],
  getDecision: ['GET', '/v1/decisions/{decisionId}'],
  listCaseDecisions: ['GET', '/v1/cases/{id}/decisions'],
  getCaseDecision: ['GET', '/v1/cases/{id}/decisions/{decisionId}'],
  getRetention: ['GET', '/v1/cases/{id}/retention'],
  placeHold: ['POST', '/v1/cases/{id}/holds'],
  liftHold: ['POST', '/v1/cases/{id}/holds/{holdId}/lift'],
  archiveCase: ['POST', '/v1/cases/{id}/archive'],
  eraseCase: ['POST', '/v1/cases/{id}/erase'],
  pauseCaseType: ['POST', '/v1/case-types/{type}/pause'],
  resumeCaseType: ['POST', '/v1/case-types/{type}/resume'],
  pauseTaskType: ['POST', '/v1/task-types/{taskType}/pause'],
  resumeTaskType: ['POST', '/v1/task-types/{taskType}/resume'],
  listPauses: ['GET', '/v1/pauses'],
  listStartTimers: ['GET', '/v1/start-timers'],
  startBatch: ['POST', '/v1/batches'],
  listBatches: ['GET', '/v1/batches'],
  getBatch: ['GET', '/v1/batches/{id}'],
  listBatchItems: ['GET', '/v1/batches/{id}/items'],
  pauseBatch: ['POST', '/v1/batches/{id}/pause'],
  resumeBatch: ['POST', '/v1/batches/{id}/resume'],
  cancelBatch: ['POST', '/v1/batches/{id}/cancel'],
  listDeadLetters: ['GET', '/v1/dead-letters'],
  countDeadLetters: ['GET', '/v1/dead-letters/counts'],
  getDeadLetter: ['GET', '/v1/dead-letters/{id}'],
  replayDeadLetter: ['POST', '/v1/dead-letters/{id}/replay'],
  replayDeadLetters: ['POST', '/v1/dead-letters/replay'],
  discardDeadLetter: ['POST', '/v1/dead-letters/{id}/discard'],
  discardDeadLetters: ['POST', '/v1/dead-letters/discard'],
  getCaseRevision: ['GET', '/v1/cases/{id}/revision'],
  getListsRevision: ['GET', '/v1/lists/revision'],
  getMe: ['GET', '/v1/me'],
  createApiKey: ['POST', '/v1/api-keys'],
  listApiKeys: ['GET', '/v1/api-keys'],
  revokeApiKey: ['POST', '/v1/api-keys/{id}/revoke'],
  exportEventLog: ['GET', '/v1/event-log'],
  listAudit: ['GET', '/v1/audit'],
  getProject: ['GET', '/v1/project'],
  checkModels: ['POST', '/v1/checks'],
  simulate: ['POST', '/v1/simulations'],
  listDashboards: ['GET', '/v1/dashboards'],
  getStatus: ['GET', '/v1/status'],
};
