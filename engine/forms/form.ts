import type { Violation } from '../dossier/schema.js';
import type { Environment } from '../expressions/expression.js';
import type { Variables } from '../json.js';

/** What a person fills in. Whatever it was written in, it is shown and judged as a form of form-js. */
export interface Form {
  readonly source: 'file' | 'model' | 'fields';
  readonly json: Variables;
  /** The environment lends its clock and its time budget to the form's expressions. */
  judge(entry: Entry, environment: Environment): Violation[];
}

/** A form as it is handed in. */
export interface Entry {
  /** The variables that it was shown with. */
  readonly seen: Variables;
  readonly given: Variables;
}

/** What the model has for the person at a user task or a start event. */
export interface Guidance {
  readonly instructions: string | undefined;
  readonly form: Form | undefined;
}

/** One of form-js's components. It is a user's JSON, so nothing in it is taken on trust. */
export type Component = Variables;

export const formOf = (components: Component[]): Variables => ({ type: 'default', components });
