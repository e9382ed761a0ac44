import type { Environment } from '../expressions/expression.js';
import type { EventDefinition, Flow, FlowNode } from '../model/model.js';
import type { Reading } from '../model/reading.js';
import type { XmlElement } from '../model/xml.js';
import type { Run } from '../run/run.js';
import type { TokenParts } from '../run/tokens.js';
import type { Thrown, Token } from '../state.js';

/** What is particular to one kind of element in a case. Any of it may fail the stretch. */
export interface Behaviour<E extends FlowNode> {
  /** Does the element's work. Must leave the token proceeding, waiting or removed. */
  enter(element: E, token: Token, run: Run): void;
  /** May throw a BPMN error instead of letting the token complete. */
  checkResult?(element: E, token: Token, run: Run): void;
  /** Picks among the outgoing flows, of which there is at least one. By default, all whose condition holds. */
  chooseFlows?(element: E, environment: Environment): readonly Flow[];
  /** This element's event has occurred at `owner`. A token that it starts gets `parts`. */
  triggered?(element: E, owner: Token, run: Run, parts: TokenParts): void;
  /** A token directly inside has ended with no successor. By default, the scope completes when it is empty. */
  pathEnded?(element: E, scope: Token, run: Run, ended: Token): void;
  /** An error or an escalation has reached the top of the process that this element has called. */
  passedThrough?(element: E, caller: Token, run: Run, called: Token, thrown: Thrown): void;
  /** The move of a token that is `repeating`. */
  repeat?(element: E, token: Token, run: Run): void;

  /** Reports faults that show only once the whole process is read. */
  check?(element: E, reading: Reading): void;
  /** For an activity: the boundary events that can fire on it, besides errors and conditions. */
  hears?(element: E): readonly EventDefinition['kind'][];
}

/** That of an element which is written in a file. */
export interface BpmnBehaviour<E extends FlowNode> extends Behaviour<E> {
  /** The attributes (`@name`), children and extensions that it gives a meaning. Others are inert or reported. */
  reads?: readonly string[];
  read(node: FlowNode, xml: XmlElement, reading: Reading): E;
}

/** What can happen to any activity that waits. */
export const OUTSIDE_EVENTS = ['timer', 'message', 'signal'] as const;

/** The `enter` of an element that has nothing to wait for. */
export function passThrough(_element: FlowNode, token: Token, run: Run): void {
  run.proceed(token, 'completing');
}
