import type { Failure } from '../contract.js';
import { checkParts, warnOfUnused } from './check-parts.js';
import type { CodedEvent, ConditionalEvent, EventDefinition, NamedEvent } from './model.js';
import { BINDING_PARTS } from './read-automatic-task.js';
import { readWatchedCondition } from './read-code.js';
import { readTimer } from './read-timer.js';
import type { Reading } from './reading.js';
import { isExpression, readSetting, refusedSetting } from './setting.js';
import { KEY, NAME } from './setting-types.js';
import { attribute, childNamed, reference, type XmlElement } from './xml.js';

type Kind = Exclude<EventDefinition['kind'], 'none' | 'assignment' | 'update'>;

interface Reader {
  readonly parts: readonly string[];
  /** What it may have besides, where the event is thrown. */
  readonly thrownParts?: readonly string[];
  read(id: string, definition: XmlElement, reading: Reading, event: XmlElement): EventDefinition;
}

export const KEY_PART = '@caseline:correlationKey';

const READERS: Record<Kind, Reader> = {
  message: {
    parts: ['@messageRef'],
    thrownParts: [...BINDING_PARTS, 'camunda:in'],
    // Its name matters only if no handler sends it.
    read: (id, xml, reading, event) => (isThrow(event) ? SENT : readNamed('message', id, xml, reading, event)),
  },
  signal: {
    parts: ['@signalRef'],
    thrownParts: ['@camunda:async', 'camunda:in'],
    read: (id, xml, reading, event) => readNamed('signal', id, xml, reading, event),
  },
  timer: { parts: ['timeDate', 'timeDuration', 'timeCycle'], read: readTimer },
  error: {
    parts: ['@errorRef', '@camunda:errorCodeVariable', '@camunda:errorMessageVariable'],
    read: (id, xml, reading) => readCoded('error', id, xml, reading),
  },
  escalation: {
    parts: ['@escalationRef', '@camunda:escalationCodeVariable'],
    read: (id, xml, reading) => readCoded('escalation', id, xml, reading),
  },
  conditional: {
    parts: ['condition', '@camunda:variableName', '@camunda:variableEvents', 'zeebe:conditionalFilter'],
    read: readConditional,
  },
  link: {
    parts: ['source', 'target'],
    read: (_id, xml, _reading, event) => ({
      kind: 'link',
      name: attribute(xml, 'name') ?? attribute(event, 'name') ?? '',
    }),
  },
  compensate: {
    parts: ['@activityRef', '@waitForCompletion'],
    read: (_id, xml) => ({ kind: 'compensate', activityId: reference(xml, 'activityRef') }),
  },
  terminate: { parts: [], read: () => ({ kind: 'terminate' }) },
  cancel: { parts: [], read: () => ({ kind: 'cancel' }) },
};

export const EVENT_PARTS = [
  ...Object.keys(READERS).map((kind) => `${kind}EventDefinition`),
  'eventDefinitionRef',
  '@caseline:timeZone',
  KEY_PART,
];

/** Stands in for an event that was refused, so that it draws no further findings. */
const REFUSED: EventDefinition = { kind: 'timer', timer: refusedSetting };

const SENT: EventDefinition = { kind: 'message', source: '', name: () => '' };

const isThrow = ({ name }: XmlElement): boolean => name === 'endEvent' || name === 'intermediateThrowEvent';

/** Reads what an event catches or throws, which must be one of these kinds. */
export function readEvent(
  id: string,
  xml: XmlElement,
  kinds: readonly EventDefinition['kind'][],
  reading: Reading,
): EventDefinition {
  const [definition, ...others] = definitionsOf(xml, reading);
  const kind = (definition?.name.replace('EventDefinition', '') ?? 'none') as Kind;
  if (others.length > 0 || !kinds.includes(kind)) {
    reading.findings.error(id, others.length > 0 ? severalDefinitions(id) : wrongKind(id, kind, kinds));
    return REFUSED;
  }
  if (kind !== 'message' && kind !== 'signal') {
    warnOfUnused(id, xml, [KEY_PART], 'only a message or a signal has a key', reading.findings);
  }
  if (!definition) return { kind: 'none' };
  const { parts, thrownParts = [], read } = READERS[kind];
  const isThrown = isThrow(xml);
  checkParts(id, definition, isThrown ? [...parts, ...thrownParts] : parts, reading.findings);
  const event = read(id, definition, reading, xml);
  if (!isThrown && 'code' in event && isExpression(event.code ?? '')) reading.findings.error(id, computedCode(id));
  return event;
}

export const definitionsOf = (xml: XmlElement, { declarations }: Reading): XmlElement[] =>
  xml.children.flatMap((child) => {
    if (child.name === 'eventDefinitionRef') return declarations.get(child.text.trim().split(':').at(-1)) ?? child;
    return child.name.endsWith('EventDefinition') ? child : [];
  });

/** Reads the message or signal that an event definition or a receive task refers to. */
export function readNamed(
  kind: NamedEvent['kind'],
  id: string,
  xml: XmlElement,
  reading: Reading,
  owner = xml,
): EventDefinition {
  const source = nameOfDeclared(kind, xml, reading);
  if (!source) {
    reading.findings.error(id, noName(id, kind));
    return REFUSED;
  }
  const subscription = childNamed(declared(kind, xml, reading), 'zeebe:subscription');
  const key = attribute(owner, 'caseline:correlationKey') ?? attribute(subscription, 'correlationKey');
  const isCaught = !isThrow(owner) && owner.name !== 'sendTask';
  if (isCaught && kind === 'message' && key !== undefined && !isExpression(key))
    reading.findings.warn(id, fixedKey(id));
  return {
    kind,
    source,
    name: readSetting({ id, setting: `${kind} name` }, source, NAME, reading),
    key: key === undefined ? undefined : readSetting({ id, setting: 'correlation key' }, key, KEY, reading),
  };
}

export const nameOfDeclared = (kind: NamedEvent['kind'], xml: XmlElement, reading: Reading): string | undefined =>
  attribute(declared(kind, xml, reading), 'name');

export function readCoded(kind: CodedEvent['kind'], id: string, xml: XmlElement, reading: Reading): CodedEvent {
  const declaration = declared(kind, xml, reading);
  const ref = attribute(xml, `${kind}Ref`);
  if (kind === 'escalation' && ref && !declaration) reading.findings.error(id, noEscalation(id));
  return {
    kind,
    // As in Camunda 7, a reference to no declared error is itself the code.
    code: declaration ? attribute(declaration, `${kind}Code`) : ref,
    message: attribute(declaration, 'camunda:errorMessage'),
    codeVariable: attribute(xml, `camunda:${kind}CodeVariable`),
    messageVariable: attribute(xml, 'camunda:errorMessageVariable'),
  };
}

function readConditional(id: string, xml: XmlElement, reading: Reading): EventDefinition {
  const place = { id, setting: 'condition' };
  const source = childNamed(xml, 'condition') ?? { ...xml, text: '' };
  const filter = childNamed(xml, 'zeebe:conditionalFilter');
  const list = (text: string | undefined) => text?.split(',').map((entry) => entry.trim());
  const kinds = list(attribute(xml, 'camunda:variableEvents') ?? attribute(filter, 'variableEvents'));
  const changeKinds = kinds?.filter((kind) => kind === 'create' || kind === 'update' || kind === 'delete');
  if (changeKinds?.length !== kinds?.length) reading.findings.error(id, badVariableEvents(id));
  return {
    kind: 'conditional',
    condition: readWatchedCondition(place, source, reading),
    variableNames: list(attribute(xml, 'camunda:variableName') ?? attribute(filter, 'variableNames')),
    changeKinds,
  } satisfies ConditionalEvent;
}

function declared(kind: string, xml: XmlElement, { declarations }: Reading): XmlElement | undefined {
  const id = reference(xml, `${kind}Ref`);
  const declaration = id === undefined ? undefined : declarations.get(id);
  return declaration?.name === kind ? declaration : undefined;
}

export const invalidEvent = (message: string, fix: string): Failure => ({ code: 'INVALID_EVENT', message, fix });

const severalDefinitions = (id: string): Failure =>
  invalidEvent(`Event "${id}" has several event definitions.`, 'Use an event for each.');

const wrongKind = (id: string, kind: string, kinds: readonly string[]): Failure =>
  invalidEvent(
    kind === 'none'
      ? `Event "${id}" does not say what it waits for.`
      : `"${id}" cannot be a ${kind} event in that place.`,
    `Make it one of these: ${kinds.join(', ')}.`,
  );

const noName = (id: string, kind: string): Failure =>
  invalidEvent(
    `"${id}" does not refer to a ${kind} that has a name.`,
    `Declare a <${kind}> with an id and a name, and give its id as the ${kind}Ref.`,
  );

const fixedKey = (id: string): Failure => ({
  code: 'FIXED_KEY',
  message: `The correlation key of "${id}" is no expression, so every case waits under the same key.`,
  fix: 'To read it from a variable, write it like "${orderId}" or "= orderId".',
});

const noEscalation = (id: string): Failure =>
  invalidEvent(
    `The escalationRef of "${id}" names no escalation.`,
    'Declare an <escalation> with that id and an escalationCode.',
  );

const computedCode = (id: string): Failure =>
  invalidEvent(`The code that "${id}" catches is an expression.`, 'Use a fixed code, or none to catch them all.');

const badVariableEvents = (id: string): Failure =>
  invalidEvent(`The variableEvents of "${id}" are not all known.`, 'List some of create, update and delete.');
