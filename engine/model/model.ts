import type { Element } from '../elements/index.js';
import type { Expression } from '../expressions/expression.js';

/** One executable process, checked and compiled. It holds functions: store the XML, and read it again. */
export interface Model {
  readonly id: string;
  readonly name: string | null;
  /** Each worker pool that the model names, with the process or task that names it. */
  readonly pools: { pool: string; elementId: string }[];
  /** The types of its automatic tasks, each once. */
  readonly taskTypes: string[];
  readonly start: Element;
  /** By id, at any depth, the process itself included. */
  readonly elements: ReadonlyMap<string, Element>;
}

export interface FlowNode<Type extends string = string> {
  readonly type: Type;
  readonly id: string;
  readonly name: string | null;
  readonly incoming: Flow[];
  /** In the order of the file, which is the order in which they are tried and taken. */
  readonly outgoing: Flow[];
}

export interface Flow {
  readonly id: string;
  readonly target: FlowNode;
  readonly condition: Expression | null;
  readonly isDefault: boolean;
}
