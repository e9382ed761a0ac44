import type { CaseRight, CaseTypeRights, Role } from './rights.types.js';

// Each right, with the roles that have it besides `admin`. docs/reference/access.md shows this table, and a test keeps it true.

/** The project can grant these otherwise for each case type. */
export const caseRights: Record<CaseRight, readonly Role[]> = {
  /** Cases with their dossier, tasks, plan and timeline; the lists. */
  read: ['case-worker', 'operator', 'auditor', 'system'],
  /** What is for staff only: history, trace, comments, incidents, failures, others' drafts. */
  inspect: ['case-worker', 'operator', 'auditor'],
  /** Messages with their payloads, dead letters, the event log, others' batches, the status. */
  monitor: ['operator', 'auditor'],
  start: ['case-worker', 'system'],
  /** Send messages and signals. */
  message: ['case-worker', 'operator', 'system'],
  /** Do user tasks, and start those that the plan offers. */
  work: ['case-worker'],
  /** Fetch automatic tasks with their variables, and report on them. */
  serve: ['external-worker'],
  /** Assign, delegate and reschedule tasks; add one-off tasks. */
  assign: ['case-worker', 'operator'],
  /** Patch the dossier; change metadata, people and links. */
  edit: ['case-worker', 'system'],
  comment: ['case-worker', 'operator'],
  /** Cancel, pause, unlock, retry and the other repairs; decide on messages and dead letters. */
  repair: ['operator'],
  /** Place and lift legal holds; archive. */
  retain: ['operator'],
  erase: [],
};

/** These concern no one case type. */
export const generalRights = {
  /** Start and steer one's own batches. Each item needs its own right as well. */
  batch: ['case-worker', 'operator'],
  deploy: ['modeller'],
  /** Pause task types, steer anybody's batch, rebuild the lists. */
  operate: ['operator'],
  /** Read the audit log and the list of keys. */
  audit: ['auditor'],
  /** Make and revoke keys; read the metrics. */
  administer: [],
} satisfies Record<string, readonly Role[]>;

export type GeneralRight = keyof typeof generalRights;
export type Right = CaseRight | GeneralRight;

export const isCaseRight = (right: string): right is CaseRight => Object.hasOwn(caseRights, right);

/** What the people of a case have on it, whatever their roles. Their work is only that which names them. */
export const rightsOfPeople: readonly CaseRight[] = ['read', 'work'];

/** These show no case, at most a task's variables. They need no `read`, unless the type is closed and they are not named. */
export const blindRights: readonly CaseRight[] = ['start', 'message', 'serve'];

/** The project's `rights`, by case type. */
export type Grants = ReadonlyMap<string, CaseTypeRights>;
