import type { Failure } from '../contract.js';
import { checkParts } from './check-parts.js';
import type { ErrorFilter, EventSource } from './model.js';
import type { Reading } from './reading.js';
import { isExpression, readSetting, refusedSetting } from './setting.js';
import { CYCLE, DATE, DURATION, NAME } from './setting-types.js';
import { attribute, childNamed, reference, type XmlElement } from './xml.js';

export const EVENT_SOURCE_PARTS = ['timerEventDefinition', 'messageEventDefinition'];
export const BOUNDARY_EVENT_PARTS = [...EVENT_SOURCE_PARTS, 'errorEventDefinition'];

const TIMER_TYPES = new Map([
  ['timeDate', DATE],
  ['timeDuration', DURATION],
  ['timeCycle', CYCLE],
]);
const ERROR_PARTS = ['@errorRef', '@camunda:errorCodeVariable', '@camunda:errorMessageVariable'];
const REFUSED: EventSource = { kind: 'timer', schedule: refusedSetting };

export function readBoundaryEvent(id: string, xml: XmlElement, reading: Reading): EventSource | ErrorFilter {
  const error = childNamed(xml, 'errorEventDefinition');
  return error && definitionsOf(xml).length === 1 ? readError(id, error, reading) : readEventSource(id, xml, reading);
}

export function readEventSource(id: string, xml: XmlElement, reading: Reading): EventSource {
  const [definition, ...others] = definitionsOf(xml);
  if (!definition || others.length > 0) {
    reading.findings.error(id, notOneDefinition(id));
    return REFUSED;
  }
  if (definition.name === 'timerEventDefinition') return readTimer(id, definition, reading);
  // Any other kind is refused as a part that nothing reads.
  if (definition.name !== 'messageEventDefinition') return REFUSED;
  checkParts(id, definition, ['@messageRef'], reading.findings);
  return readMessage(id, definition, reading);
}

/** Reads the message that an event definition or a receive task refers to. */
export function readMessage(id: string, xml: XmlElement, reading: Reading): EventSource {
  const source = attribute(declared('message', reference(xml, 'messageRef'), reading), 'name');
  if (source === undefined) {
    reading.findings.error(id, noMessageName(id));
    return REFUSED;
  }
  return { kind: 'message', source, name: readSetting({ id, setting: 'message name' }, source, NAME, reading) };
}

function readTimer(id: string, xml: XmlElement, reading: Reading): EventSource {
  checkParts(id, xml, [...TIMER_TYPES.keys()], reading.findings);
  const [schedule, ...others] = [...TIMER_TYPES].flatMap(([setting, type]) => {
    const text = childNamed(xml, setting)?.text.trim();
    return text ? readSetting({ id, setting }, text, type, reading) : [];
  });
  if (schedule && others.length === 0) return { kind: 'timer', schedule };
  reading.findings.error(id, notOneTime(id));
  return REFUSED;
}

function readError(id: string, xml: XmlElement, reading: Reading): ErrorFilter {
  checkParts(id, xml, ERROR_PARTS, reading.findings);
  const error = declared('error', reference(xml, 'errorRef'), reading);
  // As in Camunda 7, a reference to no declared error is itself the code.
  const code = error ? attribute(error, 'errorCode') : attribute(xml, 'errorRef');
  if (code !== undefined && isExpression(code)) reading.findings.error(id, computedErrorCode(id));
  return {
    kind: 'error',
    code,
    codeVariable: attribute(xml, 'camunda:errorCodeVariable'),
    messageVariable: attribute(xml, 'camunda:errorMessageVariable'),
  };
}

const definitionsOf = (xml: XmlElement): XmlElement[] =>
  xml.children.filter(({ name }) => /eventDefinition/i.test(name));

function declared(name: string, id: string | undefined, { declarations }: Reading): XmlElement | undefined {
  const declaration = id === undefined ? undefined : declarations.get(id);
  return declaration?.name === name ? declaration : undefined;
}

const notOneDefinition = (id: string): Failure => ({
  code: 'INVALID_EVENT',
  message: `Event "${id}" does not have exactly one event definition.`,
  fix: 'Choose what it waits for. For several triggers, use an event for each.',
});

const notOneTime = (id: string): Failure => ({
  code: 'INVALID_EVENT',
  message: `Timer "${id}" does not have exactly one of timeDate, timeDuration and timeCycle.`,
  fix: 'Give it one, such as <timeDuration>PT15M</timeDuration>.',
});

const noMessageName = (id: string): Failure => ({
  code: 'INVALID_EVENT',
  message: `"${id}" does not refer to a message that has a name.`,
  fix: 'Declare a <message> with an id and a name, and give its id as the messageRef.',
});

const computedErrorCode = (id: string): Failure => ({
  code: 'INVALID_EVENT',
  message: `The error code that "${id}" catches is an expression.`,
  fix: 'Use a fixed code, or none to catch every error.',
});
