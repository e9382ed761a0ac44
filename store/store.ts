import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Duration, Functions, StepLimits } from '../engine/index.js';
import type { Codec } from '../schemas/codec.js';
import type { Topology } from '../schemas/topics.js';
import type { EquippedHook } from './archiving/archive.types.js';
import type { RecentData } from './cases/case-data.js';
import type { CaseFile } from './cases/case-file.js';
import type { Database } from './database/database.js';
import type { ExternalTaskConfig } from './external/external.types.js';
import type { Catalogs } from './models/catalogs.js';
import type { Models } from './models/models.js';
import type { Grants } from './rights/rights.js';

export interface Limits extends StepLimits {
  modelBytes: number;
  batchItems: number;
  /** Queued tasks and results, beyond which no case is started. */
  backlog: number;
}

/** For how long each thing is kept at least. */
export interface Retention {
  topicMs: number;
  /** Counts from when our own group has passed the row. */
  outboxMs: number;
  inboxMs: number;
  /** Idempotency keys, messages, and what operators have finished with. */
  requestMs: number;
  /** Without it, what archiving leaves of a case stays. */
  archivedMs: number | undefined;
}

/** What the settings and the project decide about every case. */
export interface Policy {
  limits: Limits;
  /** For tasks whose model says nothing about retries. */
  attempts: number;
  firstRetryDelayMs: number;
  /** How long a worker may stay silent before its tasks go to another. */
  workerLeaseMs: number;
  /** How long a person may stay silent before their task opens again. */
  userLeaseMs: number;
  batchPageSize: number;
  archiving: {
    /** The retention of cases whose model names none. Without it they are kept. */
    after?: Duration;
    hook?: EquippedHook;
    hookTimeoutMs: number;
  };
  retention: Retention;
  timeZone: string;
  functions: Functions;
  grants: Grants;
  /** For how long the audit log is stored, if it is. */
  auditDays: number | undefined;
  pools: ReadonlySet<string>;
  /** The pool that the project names for a task type. The model's own choice goes first. */
  poolByTaskType: ReadonlyMap<string, string>;
  /** The task types whose workers fetch over HTTP. */
  externalTasks: ReadonlyMap<string, ExternalTaskConfig>;
  /** Where the replies to each task type are expected. */
  replyByTaskType: ReadonlyMap<string, { topic: string; header: string }>;
}

/** One namespace's data, and all that a transaction on it needs. */
export interface Store {
  db: Database;
  /** The lists' own schema. It may share its pool with `db`, so never use one inside a transaction of the other. */
  lists: Database;
  models: Models;
  catalogs: Catalogs;
  recentData: RecentData;
  codec: Codec;
  topology: Topology;
  policy: Policy;
  log: Logger;
  /** Says that this process has committed outbox rows, or changes to these cases. Only hints: other processes write too. */
  hints: EventEmitter<{ sent: []; changed: [files: ReadonlyMap<string, CaseFile>] }>;
}
