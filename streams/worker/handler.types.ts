import type { Json, Variables } from '../../engine/json.js';
import type { Log } from '../../engine/process-log.js';

/** What signs in to an outside service. */
export interface Credentials {
  /** For the header `Authorization`: `Bearer …` or `Basic …`. */
  authorization: string;
  /** Null for a token. */
  username: string | null;
  /** The token or the password. For OAuth, a current access token. */
  secret: string;
}

/** Each takes a text, and perhaps an `Error` or some JSON to go with it. */
export type TaskLogger = Record<'debug' | 'info' | 'warn' | 'error', (message: string, details?: unknown) => void>;

/** What a handler is given. */
export interface Task<Dossier = Variables> {
  /** The variables in the task's scope when it was claimed. Changing it has no effect: return what you want to keep. */
  dossier: Dossier;
  /** The same on every attempt at this task. Give it to other systems as their idempotency key. */
  key: string;
  /** Counts from 1. */
  attempt: number;
  /** Aborted when this attempt's result would no longer be accepted: its time is up, or its task has ended. */
  signal: AbortSignal;
  /** Of one of the config's `services`. A result that holds them is refused, and in an error they are masked. */
  credentials(service: string): Promise<Credentials>;
  /** The namespace that the case belongs to. */
  tenant: string;
  /** Adds a line to the case's timeline, with this attempt's result or BPMN error. A failed attempt adds none. */
  log: Log;
  /** Writes to the process's log, for operators, with the ids of the case, the task and the trace. */
  logger: TaskLogger;
  /** While traces are exported: the value for the header `traceparent` of a call to another system. */
  traceparent: string | null;
  caseId: string;
  caseType: string;
  businessKey: string | null;
  taskType: string;
  elementId: string;
  /** The `zeebe:taskHeaders` of the element. */
  headers: Record<string, string>;
  /** Those of the bean's method, as in `${billing.charge(amount)}`. */
  arguments: Json[];
  /** What the model injects with `camunda:field`. */
  fields: Variables;
  /** For a listener: its event, such as `start` or `create`. */
  event: string | null;
  /** For a compensation handler: the activity that it undoes, with the inputs and the result that it ended with. */
  undoes: { elementId: string; variables: Variables } | null;
}

/**
 * Each field replaces the variable of that name. `null` is a value; fields that are left out stay.
 * Where the model names a `resultVariable`, any JSON value will do, and is stored under that name.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement has this type.
export type TaskResult<Dossier = Variables> = Partial<Dossier> | Exclude<Json, Variables> | undefined | void;

/**
 * Does the work of an automatic task. Its result is applied exactly once, but after a crash the handler itself can
 * run twice. If it throws it is retried; throw a `PermanentFailure` to raise an incident at once, or a `BpmnError`
 * for the model to handle.
 */
export type TaskHandler<Dossier = Variables, Result = TaskResult<Dossier>> = (
  task: Task<Dossier>,
) => Result | Promise<Result>;

/** A handler that has been given its credentials. Whoever calls it holds none. */
export type EquippedHandler = (task: Omit<Task, 'credentials'>) => ReturnType<TaskHandler>;
