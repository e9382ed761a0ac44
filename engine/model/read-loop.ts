import type { Failure } from '../contract.js';
import type { MultiInstanceBody } from '../elements/multi-instance.js';
import type { Expression } from '../expressions/expression.js';
import type { Json } from '../json.js';
import { checkExtension, checkParts } from './check-parts.js';
import type { CollectedOutput, FlowNode } from './model.js';
import { bareNode } from './nodes.js';
import { readFormalExpression } from './read-code.js';
import { BEFORE_ALL, effectsOn, readListeners } from './read-listeners.js';
import { readSavePoints, SAVE_POINT_PARTS } from './read-save-points.js';
import type { Reading } from './reading.js';
import {
  compile,
  compileEither,
  guarded,
  isExpression,
  type Setting,
  type SettingAt,
  type SettingType,
  typed,
} from './setting.js';
import { BOOLEAN, WHOLE_NUMBER } from './setting-types.js';
import { sourceNamed } from './wiring.js';
import { attribute, childNamed, isTrue, textOf, type XmlElement } from './xml.js';

export const LOOP = 'multiInstanceLoopCharacteristics';

const PARTS = [
  ...SAVE_POINT_PARTS,
  ...['@isSequential', 'loopCardinality', 'completionCondition'],
  ...['loopDataInputRef', 'inputDataItem', 'loopDataOutputRef', 'outputDataItem'],
  ...['@camunda:collection', '@camunda:elementVariable', 'zeebe:loopCharacteristics'],
];

const ZEEBE_PARTS = ['@inputCollection', '@inputElement', '@outputCollection', '@outputElement'];

const LIST: SettingType<Json[]> = { wanted: 'a list', convert: (value) => (Array.isArray(value) ? value : undefined) };

const COUNT: SettingType<number> = {
  wanted: 'a whole number that is not negative',
  convert(value) {
    const count = WHOLE_NUMBER.convert(value);
    return count !== undefined && count >= 0 ? count : undefined;
  },
};

/**
 * Wraps an activity in a body, which takes its place in the flows and has its boundary events. As in Camunda 7, the
 * activity's save points surround the whole loop, and those of the loop marker each instance.
 */
export function readLoop(
  node: FlowNode,
  activityXml: XmlElement,
  xml: XmlElement,
  readActivity: (node: FlowNode) => FlowNode,
  reading: Reading,
): MultiInstanceBody {
  const { id, before, after, retry, isBulk, isForCompensation } = node;
  checkParts(id, xml, PARTS, reading.findings);
  const zeebe = childNamed(xml, 'zeebe:loopCharacteristics');
  if (zeebe) checkExtension(id, zeebe, ZEEBE_PARTS, reading.findings);
  const site = { sort: 'execution', events: [BEFORE_ALL], passedOver: ['start', 'end'] } as const;
  const itemNamed = (name: string) => attribute(childNamed(xml, name), 'name');
  const dataRef = (name: string) => reading.dataNames.get(textOf(xml, name)) ?? textOf(xml, name);
  const formal = <Value>(setting: string, type: SettingType<Value>): Setting<Value> | undefined => {
    const part = textOf(xml, setting) && childNamed(xml, setting);
    return part ? typed({ id, setting }, type, readFormalExpression({ id, setting }, part, reading)) : undefined;
  };

  const collection =
    attribute(xml, 'camunda:collection') ?? attribute(zeebe, 'inputCollection') ?? dataRef('loopDataInputRef');
  const itemName =
    attribute(xml, 'camunda:elementVariable') ?? attribute(zeebe, 'inputElement') ?? itemNamed('inputDataItem');
  const outputName = attribute(zeebe, 'outputCollection') ?? dataRef('loopDataOutputRef');
  const output = attribute(zeebe, 'outputElement') ?? itemNamed('outputDataItem');
  const cardinality = formal('loopCardinality', COUNT);
  if (!collection && (itemName || !cardinality)) reading.findings.error(id, noCollection(id));
  if (outputName && !output) reading.findings.error(id, noOutputElement(id));
  if (itemName && collection) {
    const source = isExpression(collection) ? collection : sourceNamed(collection);
    reading.wiring.wires.push({ elementId: id, kind: 'item', target: [itemName], source });
  }

  const body: Omit<MultiInstanceBody, 'activity'> = {
    ...bareNode('multiInstanceBody', node, node.parent, 'body'),
    ...{ before, after, retry, isBulk, isForCompensation },
    inputs: effectsOn(BEFORE_ALL, readListeners(node, activityXml, site, reading)),
    isSequential: isTrue(attribute(xml, 'isSequential')),
    isCamunda8: zeebe !== undefined,
    cardinality,
    collection: collection
      ? typed({ id, setting: 'collection' }, LIST, readValue({ id, setting: 'collection' }, collection, reading))
      : undefined,
    itemName,
    completionCondition: formal('completionCondition', BOOLEAN),
    output: outputName && output ? readOutput(id, outputName, output, reading) : undefined,
  };
  const own = readSavePoints(id, xml, reading);
  const savePoints = { ...own, retry: own.retry ?? retry, isBulk: own.isBulk || isBulk };
  const activity = readActivity({ ...bareNode(node.type, node, body), ...savePoints });
  const whole = Object.assign(body, { activity });
  reading.elements.set(body.key, whole);
  return whole;
}

/** A bare name is that of a variable. */
export const readValue = (place: SettingAt, text: string, reading: Reading): Expression =>
  isExpression(text) ? compile(place, text, compileEither, reading) : (scope) => scope.variable(text) ?? null;

export function readOutput(id: string, name: string, source: string, reading: Reading): CollectedOutput {
  const place = { id, setting: 'outputElement' };
  const variable = /^=?\s*([\p{L}_][\p{L}\d_]*)(\.[\p{L}\d_.]+)?$/u.exec(source)?.[1];
  if (variable) {
    const list = source.includes('.') ? undefined : sourceNamed(name);
    reading.wiring.wires.push({ elementId: id, kind: 'item', target: [variable], source: list });
  }
  return { name, value: guarded(place, readValue(place, source, reading)), variable };
}

const noCollection = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `Multi-instance "${id}" has no collection, so it cannot tell how many instances to start, or their items.`,
  fix: 'Give it a camunda:collection or an inputCollection. If the instances need no item, a loopCardinality will do.',
});

const noOutputElement = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `Multi-instance "${id}" collects outputs, but does not say what each instance adds.`,
  fix: 'Give it an outputElement, such as "= result".',
});
