import { type Json, type Variables, variablesOf } from '../../engine/index.js';
import { canonicalJson } from '../../engine/json-values.js';
import type { CaseFile } from '../cases/case-file.js';
import { idFrom } from '../ids.js';
import { Refusal } from '../refusal.js';
import { isForPeople, type TaskRow } from './task-rows.js';

// A person who loses a task may still have its form open, and hand it in later. That is welcome, unless it would
// overwrite what others have written since.

export interface LostLease {
  user: string;
  /** A digest of each field as they had it. */
  seen: Record<string, string>;
}

/** Whatever the order of its fields, which PostgreSQL changes. */
const digestOf = (value: Json | undefined): string => idFrom(canonicalJson(value) ?? null);

function digestsOf(file: CaseFile, { tokenId }: TaskRow): LostLease['seen'] {
  return Object.fromEntries(
    Object.entries(variablesOf(file.state, tokenId)).map(([name, value]) => [name, digestOf(value)]),
  );
}

/** Call it before a task is taken from its holder. */
export function noteLostLease(file: CaseFile, task: TaskRow): void {
  if (!isForPeople(task) || task.status !== 'started' || task.holder === null) return;
  file.putTask(task, { lostLeases: [...(task.lostLeases ?? []), { user: task.holder, seen: digestsOf(file, task) }] });
}

/** Whoever takes the task again gets its data afresh. */
export const lostLeasesWithout = (user: string, { lostLeases }: TaskRow): TaskRow['lostLeases'] =>
  lostLeases?.filter((lost) => lost.user !== user) ?? null;

export function checkNotStale(file: CaseFile, task: TaskRow, user: string, result: Variables): void {
  const seen = task.lostLeases?.find((lost) => lost.user === user)?.seen;
  if (!seen) return;
  const current = digestsOf(file, task);
  const fields = Object.keys(result).filter(
    (name) => current[name] !== seen[name] && current[name] !== digestOf(result[name]),
  );
  if (fields.length === 0) return;
  throw new Refusal(
    'DOSSIER_CHANGED',
    `Since your lease on task "${task.elementId}" ended, others have changed fields that you set.`,
    'Start the task again, with your form as its "dossier" to keep it as the draft, and compare.',
    { fields },
  );
}
