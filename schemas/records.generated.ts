// Made from the .avsc files by `npm run generate`. Do not edit.

export interface StepRecord {
  /** Such as TaskCompleted. Skip types that you do not know. */
  type: string;
  /** Who caused the step. */
  actor: string;
  elementId: null | string;
  /** Such as userTask. */
  elementType: null | string;
  /** For an element of a called process. */
  processId: null | string;
  taskId: null | string;
  incidentId: null | string;
  commandId: null | string;
  /** To whom a task was given. */
  assignee: null | string;
  /** Why it failed or was refused. */
  code: null | string;
}

export interface OpenTaskRecord {
  id: string;
  elementId: string;
  name: null | string;
  /** user or automatic. */
  kind: string;
  createdAt: number;
  assignee: null | string;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: null | number;
  dueAt: null | number;
  followUpAt: null | number;
}

/** What one transaction did to one case, and where the case then stood. Keyed by case id. */
export interface CaseEventRecord {
  caseId: string;
  /** Counts from 1 in each case, without gaps. Drop repeats by it. */
  sequence: number;
  at: number;
  caseType: string;
  modelVersion: number;
  /** active, completed or cancelled. */
  status: string;
  businessKey: null | string;
  title: null | string;
  labels: Record<string, string>;
  /** What happened, in order. */
  steps: StepRecord[];
  /** The tasks that still need work. */
  openTasks: OpenTaskRecord[];
  /** Steps or open tasks were left out, to fit in one record. The API has them all. */
  truncated: boolean;
}

export type Lane = 'normal' | 'bulk';

/** Asks the case processor to change one case. Keyed by case id. Only Caseline writes it. */
export interface CommandRecord {
  /** A UUID. The inbox drops repeats by it. */
  id: string;
  caseId: string;
  /** What is asked, such as CompleteTask. */
  type: string;
  /** A JSON object, whose fields depend on the type. */
  arguments: string;
  /** Who asked. */
  actor: string;
  lane: Lane;
  issuedAt: number;
}

/** A record that was set aside so that its partition could flow on. Keyed by its id. */
export interface DeadLetterRecord {
  /** The row in the dead_letters table, which keeps the whole value. */
  id: string;
  topic: string;
  partition: number;
  offset: string;
  key: null | string;
  /** The kind of cause, such as UNDECODABLE. */
  code: string;
  cause: string;
  /** The first KiB of the value. */
  excerpt: null | Buffer;
  at: number;
}

/** A signal that a case threw, or that was sent to Caseline. Keyed by its name. */
export interface SignalRecord {
  /** A UUID. Drop repeats by it. */
  id: string;
  name: string;
  /** If it is only for one key's cases. */
  correlationKey: null | string;
  /** If it is only for one case. */
  caseId: null | string;
  /** The case that threw it. */
  fromCaseId: null | string;
  /** Who sent it, or caused it to be thrown. */
  actor: string;
  /** A JSON object, whose fields are the sender's own. */
  payload: string;
  at: number;
}

/** Tells a pool that a task can be claimed. Keyed by case id. The claim reads the dossier, so this carries none. */
export interface TaskRecord {
  taskId: string;
  caseId: string;
  taskType: string;
  issuedAt: number;
}
