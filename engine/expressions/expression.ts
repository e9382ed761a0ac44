import type { Instant } from '../contract.js';
import type { Json, Variables } from '../json.js';
import type { TimeBudget } from './time-budget.js';

/** Compiled once, when the model is read. */
export type Expression = (environment: Environment) => Json;

/** What compiling an expression uses and reports. */
export interface Compilation {
  readonly budget: TimeBudget;
  /** Gathers the names of the project's functions that the expression may call, as `name` or `bean.method`. */
  readonly functions: Set<string>;
  /** Gives JUEL the value of a variable that is not set. Without it, reading one is an error. */
  readonly readUnset?: () => Json;
}

/** The project's functions, by `name` or `bean.method`. They run inside the step, so they are quick and do no I/O. */
export type Functions = ReadonlyMap<string, (...parameters: Json[]) => unknown>;

/** In a process that has milestones, `variable` gives them under this name. `variables` leaves them out. */
export const MILESTONES = 'milestones';

/** All that an expression can reach. */
export interface Environment {
  readonly now: Instant;
  /** An IANA name. */
  readonly timeZone: string;
  readonly budget: TimeBudget;
  readonly functions: Functions;
  /** Where the expression runs. */
  readonly site: Site;
  /** Only in a task listener. */
  readonly task: TaskAccess | undefined;

  /** Undefined if no scope has it; null is a value. */
  variable(name: string): Json | undefined;
  /** All that are in sight. */
  variables(): Variables;
  /** Those of the nearest scope. */
  localVariables(): Variables;
  /** Sets it in the nearest scope that has it, else in the root of the process. */
  set(name: string, value: Json): void;
  setLocal(name: string, value: Json): void;
  /** Removes it from the nearest scope that has it. */
  remove(name: string): void;
  /** The next of a series in [0, 1) that is the same whenever this stretch runs, so a replay follows its rehearsal. */
  random(): number;
}

export interface Site {
  readonly caseId: string;
  readonly businessKey: string | null;
  readonly processId: string;
  readonly tokenId: number;
  readonly elementId: string;
  readonly elementName: string | null;
  /** Only in a listener: `start`, `end`, `take`, or a task listener's event. */
  readonly eventName: string | null;
  /** Only in a `take` listener. */
  readonly flowId: string | null;
}

/** The user task, as its listeners see it. Dates are instants. */
export interface TaskFields {
  assignee: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: number | null;
  dueAt: Instant | null;
  followUpAt: Instant | null;
  name: string | null;
}

export interface TaskAccess {
  readonly fields: Readonly<TaskFields>;
  /** Throws an `ExpressionError` if the task can no longer be changed, or a value does not fit. */
  change(changes: Partial<TaskFields>): void;
}

/** An expression cannot be compiled or evaluated. The message is a clause, and never holds a variable's value. */
export class ExpressionError extends Error {}

/** Conditional events take it for false, since the variable may be set later. */
export class UnknownVariable extends ExpressionError {
  constructor(variable: string) {
    super(`the variable "${variable}" is not set`);
  }
}
