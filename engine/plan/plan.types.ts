/** A condition of the model. `missing` and `failure` tell why one is not met that perhaps should be. */
export interface PlanCondition {
  kind:
    | 'precondition'
    | 'entryCondition'
    | 'exitCondition'
    | 'completionCondition'
    | 'milestone'
    | 'activeElementsCollection';
  /** As the model writes it. */
  source: string;
  /** The variables that it asked for, and that are not set. */
  missing?: string[];
  /** Why it cannot be evaluated. */
  failure?: string;
}

/** Why something has not begun. */
export type Unmet =
  | PlanCondition
  | {
      /**
       * `flow`: the case has not come to it. `phase`: its phase is not open. `closing`: its phase starts nothing more.
       * `ordering`: another item has its turn. `repetition`: its conditions have not been false since its last run.
       */
      kind: 'flow' | 'phase' | 'closing' | 'ordering' | 'repetition';
    };

/** What keeps a phase from closing. */
export type KeptOpenBy =
  | PlanCondition
  | { kind: 'nothingDone' }
  | { kind: 'required' | 'open' | 'started'; elementId: string; name: string | null };

export interface PlanEntry {
  elementId: string;
  name: string | null;
  processId: string;
  /** The nearest phase around it. */
  phase: string | null;
  /** That phase's `visit`, while it is open. */
  phaseVisit: number | null;
  unmet: Unmet[];
}

export interface PlanWork extends PlanEntry {
  /** `available` is a user task that is offered, and that nobody has started. Anything else under way is `open`. */
  status: 'waiting' | 'available' | 'open' | 'done' | 'skipped';
  /** Whether it has yet to be done before its phase can close. */
  required: boolean;
  repeatable: boolean;
  timesDone: number;
}

export interface PlanPhase extends PlanWork {
  /** While it is open. It tells the instances of a multi-instance apart. */
  visit: number | null;
  keptOpenBy: KeptOpenBy[];
}

export interface PlanTask extends PlanWork {
  /** The BPMN element's type, or `oneOffTask`. */
  elementType: string;
  /** The visits to it that are under way. A multi-instance has several. */
  visits: number[];
}

export interface PlanMilestone extends PlanEntry {
  status: 'waiting' | 'reached' | 'skipped';
}

export interface Plan {
  phases: PlanPhase[];
  tasks: PlanTask[];
  milestones: PlanMilestone[];
}
