import type { FlowNode } from './model.js';

/** How a model hands data to its elements, as it is written. No case reads this: `caseline types` does. */
export interface Wiring {
  readonly handlers: HandlerUse[];
  readonly wires: Wire[];
}

export interface HandlerUse {
  /** Perhaps an expression. */
  readonly taskType: string;
  readonly node: FlowNode;
  readonly resultVariable: string | undefined;
}

/** One variable that an element's mapping or loop sets. */
export interface Wire {
  readonly elementId: string;
  /**
   * An `input` is local to the element, and an `output` is set outside it. An `item` is local, and is one of the list
   * that its source gives.
   */
  readonly kind: 'input' | 'output' | 'item';
  /** The variable's name, and then those of the fields inside it. */
  readonly target: readonly string[];
  /** Text, perhaps with an expression. Undefined for a script or a structure. */
  readonly source: string | undefined;
}

/** The source that reads one variable, where the model gives its bare name. */
export const sourceNamed = (name: string): string => `=${name}`;
