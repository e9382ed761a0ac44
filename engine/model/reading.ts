import type { Element } from '../elements/index.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import type { Findings } from './findings.js';
import type { Model } from './model.js';

/** What the readers of one file share. */
export interface FileReading {
  readonly findings: Findings;
  /** The ids met so far. */
  readonly ids: Set<string>;
  /** The file's language for expressions that neither name nor show their own. */
  readonly expressionLanguage: string | undefined;
  readonly compileBudget: TimeBudget;
}

/** What the readers of one process share, and what they gather for its model. */
export interface Reading extends FileReading {
  readonly processPool: string | undefined;
  readonly pools: Model['pools'];
  readonly taskTypes: Set<string>;
  readonly elements: Map<string, Element>;
}
