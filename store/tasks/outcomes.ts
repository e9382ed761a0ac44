import type { InlineResult, TaskResult } from '../../engine/index.js';
import type { Callback } from './callback.types.js';
import type { Pins } from './pins.js';
import type { WorkersTerms } from './retries.js';
import type { TaskFailure } from './task-rows.js';

// How an attempt at an automatic task can end.

export interface Completed<Value = TaskResult | InlineResult[]> {
  kind: 'completed';
  /** An inline task has one result for each handler that was called. */
  result: Value;
  callbacks: Callback[];
  pins?: Pins;
}

export type Failed = { kind: 'failed'; failure: TaskFailure; permanent: boolean; terms?: WorkersTerms };

export type Outcome<Value = Completed['result']> =
  | Completed<Value>
  | Failed
  /** Its request is published. The result comes with the reply, which may be here before this is. */
  | { kind: 'requested'; replyWithinMs: number }
  /** The attempt was given up through no fault of the task, as when its worker shuts down. That costs it nothing. */
  | { kind: 'returned' };

export const hasCallbacks = (outcome: Outcome): boolean => outcome.kind === 'completed' && outcome.callbacks.length > 0;

/** Whatever keeps a task from ending now. */
export type Setback = Exclude<Outcome, Completed> | { kind: 'outdated' };
