import type { Environment } from '../expressions/expression.js';
import type { Boundary, Flow, FlowNode } from '../model/model.js';
import type { Reading } from '../model/reading.js';
import type { XmlElement } from '../model/xml.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';

/** All that is particular to one kind of element: how it is read from a file, and what it does in a case. */
export interface Behaviour<E extends FlowNode> {
  /** The attributes (`@name`), children and extensions that it gives a meaning. Others are inert or refused. */
  reads?: readonly string[];
  read(node: FlowNode, xml: XmlElement, reading: Reading): E;
  /** Reports faults that show only once the flows are connected. */
  check?(element: E, reading: Reading): void;
  /** For an activity: the kinds of boundary event that can fire on it. */
  hears?(element: E): readonly Boundary['event']['kind'][];

  /** Must leave the token proceeding, waiting or removed. */
  enter(element: E, token: Token, run: Run): void;
  /** Picks among the outgoing flows, of which there is at least one. By default, all whose condition holds. */
  chooseFlows?(element: E, environment: Environment): readonly Flow[];
  /** A subscription for this element, inside `owner`, has fired. Must not fail, and must stop at a save point. */
  triggered?(element: E, owner: Token, run: Run, subscription: Token): void;
  /** For a scope: a token directly inside it has ended with no successor. */
  pathEnded?(element: E, scope: Token, run: Run): void;
}

/** The `enter` of an element that has nothing to wait for. */
export function passThrough(_element: FlowNode, token: Token, run: Run): void {
  run.proceed(token, 'completing');
}
