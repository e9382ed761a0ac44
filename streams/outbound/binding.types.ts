import type { Variables } from '../../engine/json.js';
import type { RecordFormat, UpstreamRecord } from '../inbound/record.types.js';
import type { Task, TaskResult } from '../worker/handler.types.js';

/** What a binding's functions are given. */
export type OutboundTask<Dossier = Variables> = Omit<Task<Dossier>, 'signal' | 'credentials' | 'log' | 'logger'>;

/** Sends the tasks of one type to another team's topic. Its functions return at once, and may be called again. */
export interface OutboundBinding<Dossier = Variables, Output = Dossier> {
  /** Caseline does not make it, and writes to no topic of others that is not named here. */
  topic: string;
  /** What is published. Nothing else of the case is. `null` is a tombstone. */
  value(task: OutboundTask<Dossier>): unknown;
  /** By default the case's id, which keeps the records of one case in order. */
  key?(task: OutboundTask<Dossier>): string | null;
  /** Besides `id`, which is the same for every attempt at a task. One that is undefined or null is left out. */
  headers?(task: OutboundTask<Dossier>): Record<string, string | null | undefined>;
  /** By default `json`. The others check the value against the latest schema of `subject` in the registry. */
  encoding?: 'json' | 'avro' | 'json-schema';
  /** By default `<topic>-value`. Caseline never registers a schema there. */
  subject?: string;
  /** Makes each record a CloudEvent, whose data is the value. Headers named `ce_…` add attributes. */
  cloudEvent?: {
    type: string;
    /** By default `/caseline/<namespace>`. */
    source?: string;
    /** By default `binary`, with the attributes in headers. `structured` needs the encoding `json`. */
    mode?: 'binary' | 'structured';
  };
  /** Without it, a task is complete once Kafka has its record. */
  reply?: ReplyBinding<Output>;
}

export interface ReplyBinding<Dossier = Variables> {
  topic: string;
  /** By default `plain`. */
  format?: RecordFormat;
  /** The header that a request carries and its reply must repeat. By default `correlation-id`. */
  correlationHeader?: string;
  /** How long each attempt waits, unless the model sets a limit. By default as long as a handler may take. */
  timeoutMs?: number;
  /**
   * Returns the variables to set; without it, none are. Throw a `BpmnError` for the model to handle, or a
   * `PermanentFailure` for an incident. If it throws anything else, the reply is a dead letter and the task waits on.
   */
  result?(reply: UpstreamRecord): TaskResult<Dossier>;
}
