import type { Environment } from '../expressions/expression.js';
import type { Json, Variables } from '../json.js';

/** A decision or a decision service of a DMN file, checked and compiled. It holds functions: store the XML, and read it again. */
export interface Decision {
  readonly id: string;
  readonly name: string | null;
  readonly versionTag: string | undefined;
  /** The project's functions that its file may call, each with the first element that does. */
  readonly functions: ReadonlyMap<string, string>;
  /** Only if its logic is a table. */
  readonly table: WrittenTable | undefined;
  /** Only if its logic is a literal expression. */
  readonly expression: string | undefined;
  /** Evaluates the decisions that it requires, too. It may fail the stretch. */
  evaluate(environment: Environment): Decided;
}

/** A table as its author wrote it, for people to read. */
export interface WrittenTable {
  /** Such as `FIRST` or `COLLECT SUM`. */
  readonly hitPolicy: string;
  readonly inputs: { label: string | null; expression: string }[];
  readonly outputs: { label: string | null; name: string | null }[];
  readonly rules: { id: string | null; inputs: string[]; outputs: string[]; annotation: string | null }[];
}

export interface Decided {
  /** As DMN and Camunda 8 give it. */
  readonly value: Json;
  /** As Camunda 7 gives it: a row for each hit, with its outputs by name. */
  readonly rows: Variables[];
  /** Each decision that was evaluated, after those that it requires. */
  readonly matches: Match[];
}

export interface Match {
  readonly decisionId: string;
  /** The rules that gave the result, counted from 1. Only for a table. */
  readonly matchedRules?: number[];
}
