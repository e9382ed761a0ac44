import type { Element } from '../elements/index.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import type { Findings } from './findings.js';
import type { Needs } from './model.js';
import type { Wiring } from './wiring.js';
import type { XmlElement } from './xml.js';

/** What the readers of one file share. */
export interface FileReading {
  readonly findings: Findings;
  /** The ids met so far. */
  readonly ids: Set<string>;
  /** The file's language for expressions that neither name nor show their own. */
  readonly expressionLanguage: string | undefined;
  /** Camunda 8 and Camunda 7 count a cron's weekdays differently. */
  readonly isCamunda8: boolean;
  readonly compileBudget: TimeBudget;
  /** What the file declares beside its processes, such as messages and errors, by id. */
  readonly declarations: ReadonlyMap<string | undefined, XmlElement>;
}

/** What a process sets for the elements in it. */
export interface TaskDefaults {
  readonly pool: string | undefined;
  readonly lock: 'case' | 'none' | undefined;
  readonly isBulk: boolean;
  readonly priority: number | undefined;
}

/** What the readers of one process share, and what they gather for its model. */
export interface Reading extends FileReading {
  readonly processId: string;
  readonly defaults: TaskDefaults;
  readonly needs: Needs;
  readonly wiring: Wiring;
  /** The process's data objects, properties, inputs and outputs: the variable that each id stands for. */
  readonly dataNames: ReadonlyMap<string | undefined, string>;
  readonly milestoneIds: ReadonlySet<string>;
  readonly elements: Map<string, Element>;
}
