import type { FlowNode } from './model.js';
import type { Setting } from './setting.js';

/** A condition that is watched, and that a plan quotes. Its kind is the name of its setting. */
export interface Rule {
  readonly kind: 'precondition' | 'entryCondition' | 'exitCondition' | 'completionCondition' | 'required' | 'milestone';
  readonly source: string;
  readonly holds: Setting<boolean>;
}

/** Of an item: an element in an ad-hoc subprocess that no flow leads to. Its run lasts until all that follows it has ended. */
export interface ItemRules {
  readonly precondition: Rule | undefined;
  readonly entryCondition: Rule | undefined;
  readonly required: Rule | undefined;
  /** What waits for nobody would never stop repeating, so one of its conditions must have been false in between. */
  readonly repeats: 'never' | 'atOnce' | 'whenRearmed';
  /** The element at which a run begins: the item, or a scope around it. */
  readonly entryKey: string;
}

export type Item = FlowNode & { readonly asItem: ItemRules };

/** Of a phase: an ad-hoc subprocess, a subprocess directly inside one, or a subprocess with an exit condition. */
export interface PhaseRules {
  /** In the order of the file. Only an ad-hoc subprocess has any. */
  readonly items: readonly Item[];
  readonly exit?: Rule;
  readonly isSequential: boolean;
  readonly cancelsRemaining: boolean;
  /** Camunda 8's `activeElementsCollection`. */
  readonly selection?: { readonly source: string; readonly ids: Setting<string[]> };
}
