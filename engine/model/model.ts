import type { RetryPolicy } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Expression } from '../expressions/expression.js';
import type { Schedule } from '../time/schedule.js';
import type { Setting } from './setting.js';

/** One executable process, checked and compiled. It holds functions: store the XML, and read it again. */
export interface Model {
  readonly id: string;
  readonly name: string | null;
  /** Each worker pool that the model names, with the process or task that names it. */
  readonly pools: { pool: string; elementId: string }[];
  /** The types of its automatic tasks, each once. */
  readonly taskTypes: string[];
  readonly inlineTaskTypes: string[];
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
  /** In the order of the file. Only an activity has any. */
  readonly boundaries: Boundary[];
  readonly before: SavePoint | undefined;
  readonly after: SavePoint | undefined;
  /** For its own task, and for inline tasks without a policy that follow a save point at this node. */
  readonly retry: RetryPolicy | undefined;
  readonly isBulk: boolean;
}

/** One that the model asks for, with `asyncBefore` or `asyncAfter`. */
export interface SavePoint {
  /** The case goes to the back of its lane, instead of going on at once. */
  readonly defers: boolean;
  readonly isBulk: boolean;
}

export interface Boundary extends FlowNode<'boundaryEvent'> {
  readonly event: EventSource | ErrorFilter;
  readonly interrupts: boolean;
}

/** What a subscription can wait for. */
export type EventSource =
  | { readonly kind: 'timer'; readonly schedule: Setting<Schedule> }
  | { readonly kind: 'message'; readonly name: Setting<string>; readonly source: string };

export interface ErrorFilter {
  readonly kind: 'error';
  /** Undefined for a catch-all. */
  readonly code: string | undefined;
  readonly codeVariable: string | undefined;
  readonly messageVariable: string | undefined;
}

export interface Flow {
  readonly id: string;
  readonly target: FlowNode;
  readonly condition: Expression | null;
  readonly isDefault: boolean;
}
