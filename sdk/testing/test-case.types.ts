import type { Variables } from '../../engine/json.js';
import type { Metadata } from '../../engine/metadata/metadata.js';
import type { Plan } from '../../engine/plan/plan.types.js';
import type { Failure } from '../../engine/shown.types.js';

export interface TestTask {
  elementId: string;
  /** Null for a user task. */
  taskType: string | null;
  /** What it sees: the dossier with the variables of its scopes. */
  dossier: Variables;
  assignee: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  name: string | null;
  priority: number | null;
  dueAt: Date | null;
  formKey: string | null;
}

export interface OneOffOptions {
  /** The element id of an open phase. */
  phase?: string;
  required?: boolean;
}

export interface Incident extends Failure {
  readonly elementId: string;
  /** What the handler threw. */
  readonly cause?: unknown;
}

interface Change {
  /** The id of a called process. By default the case's own. */
  process?: string;
  /** Fields to set in the same step. */
  dossier?: object;
  remove?: string[];
}

export interface MigrationOptions extends Change {
  /** From the old id of an element or a flow to its new one. */
  mapping?: Record<string, string>;
  /** By their old ids, the elements whose task, timer or subscription is made afresh. */
  reset?: string[];
}

export interface MoveOptions extends Change {
  /** The elements at which all that waits is cancelled. */
  cancel?: string[];
  /** The elements before which a token starts. For a join, the flow by which it comes. */
  start?: string[];
}

type PlanStatus = Plan[keyof Plan][number]['status'];

type ById<Id extends string, Value> = string extends Id ? Record<string, Value> : { [Each in Id]?: Value };

/** Only what is given is checked. */
export interface Expectation<Dossier = Variables, Id extends string = string> {
  status?: 'active' | 'completed' | 'cancelled';
  /** The element id of every open task, in any order. */
  open?: Id[];
  /** The fields that are given. A field that is not set counts as null. */
  dossier?: { [Name in keyof Dossier]?: Dossier[Name] | null };
  /** Of the title, labels, people and links, each that is given, as a whole. */
  metadata?: Metadata;
  /** The element id of every incident, in any order. */
  incidents?: Id[];
  /** How often each element that is given has completed. */
  passed?: ById<Id, number>;
  /** The status in the plan of each phase, task or milestone that is given. */
  plan?: ById<Id, PlanStatus>;
  /** The id of every milestone that is reached, in any order. */
  milestones?: Id[];
  /** For each decision that is given, the rules of its table that matched last time, counted from 1. */
  matched?: Record<string, number[]>;
}
