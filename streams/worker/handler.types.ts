import type { Variables } from '../../engine/index.js';

/** What a handler is given. */
export interface Task<Dossier = Variables> {
  /** The case's data when the task was claimed. Changing it has no effect: return what you want to keep. */
  dossier: Dossier;
  /** The same on every attempt at this task. Give it to other systems as their idempotency key. */
  key: string;
  /** Counts from 1. */
  attempt: number;
  /** Aborted when this attempt's result would no longer be accepted: its time is up, or its task has ended. */
  signal: AbortSignal;
  caseId: string;
  caseType: string;
  businessKey: string | null;
  taskType: string;
  elementId: string;
  /** The `zeebe:taskHeaders` of the element. */
  headers: Record<string, string>;
}

/** Each field replaces the dossier's field of that name. `null` is a value; fields that are left out stay. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement has this type.
export type TaskResult<Dossier = Variables> = Partial<Dossier> | undefined | void;

/**
 * Does the work of an automatic task. Its result is applied exactly once, but after a crash the handler itself can
 * run twice. If it throws it is retried; throw a `PermanentFailure` to raise an incident at once, or a `BpmnError`
 * for the model to handle.
 */
export type TaskHandler<Dossier = Variables> = (
  task: Task<Dossier>,
) => TaskResult<Dossier> | Promise<TaskResult<Dossier>>;
