// Made from the .avsc files by `npm run generate`. Do not edit.

/** Who read, changed or was refused what. It holds no case data and no token. Keyed by its id. */
export interface AuditRecord {
  /** A UUID. Drop repeats by it. */
  id: string;
  at: number;
  /** The answer's X-Request-Id. */
  requestId: null | string;
  /** The IP address that the request came from. */
  address: null | string;
  /** Null if the caller did not sign in. */
  user: null | string;
  roles: string[];
  /** admin-token, api-key or access-token. */
  signedInWith: null | string;
  /** The id of the API key. */
  keyId: null | string;
  /** The route's operationId in the OpenAPI document. */
  operation: string;
  /** The id or type that was named, else the id of what was made. */
  target: null | string;
  /** The cases that were shown, changed or withheld. */
  caseIds: string[];
  /** read, changed, repeated (under an idempotency key), refused, or hidden (refused as not found, though it exists). */
  outcome: string;
  /** Of a refusal, as the caller got it. */
  code: null | string;
  /** How many requests it stands for. Above 1 only in a flood of failed sign-ins. */
  count: number;
}

export interface LinkRecord {
  /** What the other end is to this case. */
  relation: string;
  /** The other end, if it is a case. */
  caseId: null | string;
  /** The other end, if it lies outside. */
  url: null | string;
  /** What to show for the url. */
  title: null | string;
}

export interface StepRecord {
  /** What happened, such as TaskCompleted. Skip types that you do not know. */
  type: string;
  /** When. It differs from the record's time only for elements that ran with inline handlers. */
  at: number;
  /** The user who caused it, or automatic-user. */
  actor: string;
  /** The process of the element: the case's type, or a process that it called. */
  processId: string;
  /** The version of that process. */
  processVersion: number;
  /** The element's id in that process. */
  elementId: null | string;
  /** Such as userTask. The whole of a multi-instance is a multiInstanceBody. */
  elementType: null | string;
  /** Its name as the model has it, cut to 255 characters. */
  elementName: null | string;
  /** Alike for the steps of one visit to an element, and unique in the case. */
  visit: null | number;
  /** Alike for the steps of one task. */
  taskId: null | string;
  /** Alike for the steps of one incident. */
  incidentId: null | string;
  /** The command that was parked, refused or discarded. */
  commandId: null | string;
  /** To whom a task was given. */
  assignee: null | string;
  /** Why something failed, waits or was refused, or what was escalated. */
  code: null | string;
  /** If the step ends an attempt at a task: when a person or worker took the task. */
  startedAt: null | number;
  /** How long they had it. */
  workedMs: null | number;
  /** That person, or automatic-user. */
  workedBy: null | string;
  /** The decision that was evaluated. */
  decisionId: null | string;
  /** Its version. */
  decisionVersion: null | number;
  /** If it is a table: the rules that gave the result, counted from 1. At most the first 200. */
  matchedRules: null | number[];
  /** How many there were. */
  matchedRuleCount: null | number;
}

export interface OpenTaskRecord {
  /** The taskId of its steps. */
  id: string;
  /** Its element. */
  elementId: string;
  /** Its name, with expressions evaluated. */
  name: null | string;
  /** user or automatic. */
  kind: string;
  /** When it was created. */
  createdAt: number;
  /** Who is to do it. */
  assignee: null | string;
  /** The users who may take it. */
  candidateUsers: string[];
  /** The groups that may take it. */
  candidateGroups: string[];
  /** As the model or a listener set it. */
  priority: null | number;
  /** When it is due. */
  dueAt: null | number;
  /** When to look at it again. */
  followUpAt: null | number;
  /** The person who has started it. */
  holder: null | string;
  /** Who delegated it. */
  owner: null | string;
}

/** What one transaction did to one case, and where the case then stood. Keyed by case id. */
export interface CaseEventRecord {
  /** The case. It is also the key. */
  caseId: string;
  /** Rises when the database has been restored from a backup. */
  epoch: number;
  /** Counts from 1 in each case, without gaps. */
  sequence: number;
  /** It was sent again from the history. */
  republished: boolean;
  /** When the transaction ran, by the database's clock. */
  at: number;
  /** The id of the case's process. */
  caseType: string;
  /** The version of that process. */
  modelVersion: number;
  /** active, completed or cancelled, after these steps. */
  status: string;
  /** The case's dossier and process state are gone. */
  archived: boolean;
  /** Its personal data is gone. Erase your copies too. */
  erased: boolean;
  /** As given when the case was started. */
  businessKey: null | string;
  /** When the case was started. */
  startedAt: number;
  /** From the case's metadata. */
  title: null | string;
  /** From the case's metadata. */
  labels: Record<string, string>;
  /** From the case's metadata: user ids by their part in the case. */
  people: Record<string, string[]>;
  /** From the case's metadata. */
  links: LinkRecord[];
  /** What happened, in order. At most 100: more go on in the next record. */
  steps: StepRecord[];
  /** The tasks that need work after these steps. Null if a later record tells them. */
  openTasks: null | OpenTaskRecord[];
  /** How many of the youngest open tasks did not fit in the record. */
  openTasksLeftOut: number;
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
  /** GET /v1/dead-letters/:id gives the whole record. */
  id: string;
  /** The consumer group that set it aside. */
  group: string;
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

export type InboundKind = 'message' | 'signal' | 'start';

/** Sends a message or a signal, or starts a case. Anyone may write it, also as plain JSON. Records with one key keep their order. */
export interface InboundRecord {
  kind: InboundKind;
  /** The name of the message or the signal, or the case type to start. */
  name: string;
  /** A second record with this id, for the same kind, name, key and case, is dropped. */
  id: null | string;
  /** For a start, the business key. */
  correlationKey: null | string;
  /** If it is for one known case. */
  caseId: null | string;
  /** A JSON object, whose fields are the sender's own. For a start, the dossier. */
  payload: null | string;
  /** For how many seconds it is kept if nothing waits for it yet. */
  ttl: null | number;
  /** Of the case to start. */
  title: null | string;
  /** Of the case to start. */
  labels: null | Record<string, string>;
  /** Of the case to start: user ids by their part in it. */
  people: null | Record<string, string[]>;
  /** Of the case to start: a JSON array, as the HTTP API takes it. */
  links: null | string;
  /** With low, the case to start runs in the bulk lane. */
  priority: null | string;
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
