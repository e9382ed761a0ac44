import type { Failure } from '../contract.js';
import { addUnder } from '../groups.js';
import type { Catcher, Compensation, FlowNode } from './model.js';
import { bareNode } from './nodes.js';
import { invalidEvent } from './read-event.js';
import type { Reading } from './reading.js';
import { reference, type XmlElement } from './xml.js';

/** The other end of each association in a process, by the id at either end. */
export type Associations = ReadonlyMap<string | undefined, string[]>;

export function readAssociations(all: XmlElement[]): Associations {
  const ends = new Map<string | undefined, string[]>();
  for (const xml of all.filter(({ name }) => name === 'association')) {
    const [source = '', target = ''] = [reference(xml, 'sourceRef'), reference(xml, 'targetRef')];
    addUnder(ends, source, target);
    addUnder(ends, target, source);
  }
  return ends;
}

/** Any scope can be compensated, by undoing what has completed in it. */
export function compensationOf(activity: FlowNode, { elements }: Reading): Compensation {
  const key = `${activity.key} compensation`;
  activity.compensation ??= {
    ...bareNode('compensation', activity, activity.parent),
    key,
    isHidden: true,
    handler: undefined,
  };
  elements.set(key, activity.compensation);
  return activity.compensation;
}

export function setHandler(
  activity: FlowNode,
  event: Catcher,
  [handler, ...others]: FlowNode[],
  reading: Reading,
): void {
  const compensation = compensationOf(activity, reading);
  const { type, inputs, onStart, onComplete, before, after } = event;
  const hasSettings = inputs.length + onStart.length + onComplete.length > 0 || before || after;
  if (type === 'boundaryEvent' && hasSettings) reading.findings.warn(event.id, neverEntered(event));
  if (!handler) reading.findings.warn(event.id, noHandler(event));
  else if (compensation.handler || others.length > 0) reading.findings.error(event.id, severalHandlers(activity));
  else if (!handler.isForCompensation && !handler.isEventSubprocess)
    reading.findings.error(handler.id, notMarked(handler));
  compensation.handler ??= handler;
}

const noHandler = ({ id }: Catcher): Failure =>
  invalidEvent(
    `Compensation event "${id}" has no handler, so it undoes nothing.`,
    'Draw an association from it to a task.',
  );

const severalHandlers = ({ id }: FlowNode): Failure =>
  invalidEvent(`"${id}" has more than one compensation handler.`, 'Keep one. A subprocess can hold several steps.');

const notMarked = ({ id }: FlowNode): Failure =>
  invalidEvent(
    `"${id}" is used as a compensation handler, but is not marked as one.`,
    'Set isForCompensation="true" on it.',
  );

const neverEntered = ({ id }: Catcher): Failure => ({
  code: 'SETTING_IGNORED',
  message: `No token passes compensation event "${id}", so its listeners, mappings and save points are ignored.`,
  fix: 'Move them to its handler.',
});
