import type { Failure } from '../contract.js';
import { ExpressionError } from '../expressions/expression.js';
import type { Json } from '../json.js';
import { checkExtension } from './check-parts.js';
import type { CollectedOutput, Effect, FlowNode } from './model.js';
import { isJoin } from './nodes.js';
import { itemsLeadingTo } from './paths.js';
import type { Item, PhaseRules } from './plan-rules.js';
import type { Placed } from './read-flows.js';
import { hasItemSettings } from './read-items.js';
import { readOutput, readValue } from './read-loop.js';
import type { Reading } from './reading.js';
import { guarded } from './setting.js';
import { attribute, childNamed, childrenNamed, textOf, type XmlElement } from './xml.js';

export const ZEEBE_AD_HOC_PARTS = ['zeebe:adHoc', 'zeebe:taskDefinition'];

const SELECTION = 'activeElementsCollection';

export function readRunOutput(id: string, xml: XmlElement, reading: Reading): CollectedOutput | undefined {
  const zeebe = childNamed(xml, 'zeebe:adHoc');
  const [name, source] = [attribute(zeebe, 'outputCollection'), attribute(zeebe, 'outputElement')];
  if (name && source) return readOutput(id, name, source, reading);
  if (name || source) reading.findings.error(id, halfAnOutput(id));
  return undefined;
}

/** Gives the subprocess the variables that Camunda 8 gives it, and returns what chooses its items. */
export function readZeebeAdHoc(
  scope: FlowNode,
  xml: XmlElement,
  contents: Placed[],
  items: readonly Item[],
  reading: Reading,
): PhaseRules['selection'] {
  const { id } = scope;
  const { findings } = reading;
  const zeebe = childNamed(xml, 'zeebe:adHoc');
  const source = attribute(zeebe, SELECTION);
  const placed = contents.filter(({ node }) => node.asItem);
  // Camunda 8 would start none of these unasked. People choose among their tasks anyway.
  const wouldRunAll = !source && !placed.some(hasItemSettings) && placed.some(({ xml }) => xml.name !== 'userTask');
  if (childNamed(xml, 'zeebe:taskDefinition')) findings.error(id, ledByWorker(id));
  else if (reading.isCamunda8 && wouldRunAll) findings.error(id, nothingChooses(id));
  if (!zeebe) return undefined;

  checkExtension(id, zeebe, [`@${SELECTION}`, '@outputCollection', '@outputElement'], findings);
  const elements = placed.map(describe);
  addInput(scope, (environment) => environment.setLocal('adHocSubProcessElements', elements));
  const outputName = attribute(zeebe, 'outputCollection');
  if (outputName) collectInto(outputName, scope, contents, reading);
  return source === undefined ? undefined : { source, ids: readSelection(id, source, items, reading) };
}

function readSelection(id: string, source: string, items: readonly Item[], reading: Reading) {
  const place = { id, setting: SELECTION };
  const value = readValue(place, source, reading);
  const known = new Set<Json>(items.map((item) => item.id));
  return guarded(place, (environment) => {
    const ids = value(environment);
    if (Array.isArray(ids) && ids.every((each) => known.has(each))) return ids as string[];
    throw new ExpressionError('it must give a list of the ids of elements in the subprocess that no flow leads to');
  });
}

function collectInto(name: string, scope: FlowNode, contents: Placed[], { findings }: Reading): void {
  const publish: Effect = (environment) => environment.outer().set(name, environment.variable(name) ?? null);
  addInput(scope, (environment) => environment.setLocal(name, []));
  Object.assign(scope, { onComplete: [publish, ...scope.onComplete] });
  const shared = contents.find(
    ({ node }) => node.type === 'parallelGateway' && isJoin(node) && itemsLeadingTo(node).length > 1,
  );
  if (shared) findings.error(shared.node.id, joinsRuns(shared.node.id, scope.id));
}

function addInput(scope: FlowNode, input: Effect): void {
  Object.assign(scope, { inputs: [input, ...scope.inputs] });
}

function describe({ node, xml }: Placed): Json {
  const properties = childrenNamed(childNamed(xml, 'zeebe:properties'), 'zeebe:property');
  return {
    elementId: node.id,
    elementName: node.name,
    documentation: textOf(xml, 'documentation') ?? null,
    properties: Object.fromEntries(
      properties.map((property) => [attribute(property, 'name') ?? '', attribute(property, 'value') ?? null]),
    ),
  };
}

const halfAnOutput = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `Ad-hoc subprocess "${id}" has only one of outputCollection and outputElement.`,
  fix: 'Give it both, such as "results" and "= result", or neither.',
});

const ledByWorker = (id: string): Failure => ({
  code: 'UNSUPPORTED_FEATURE',
  message: `Ad-hoc subprocess "${id}" has a zeebe:taskDefinition. A worker cannot activate its elements.`,
  fix: `Let a service task before it return the ids for its ${SELECTION}, and loop back to that task for another round.`,
});

const nothingChooses = (id: string): Failure => ({
  code: 'UNSUPPORTED_FEATURE',
  message: `Nothing says which elements of ad-hoc subprocess "${id}" are to run. There is no API call that activates them.`,
  fix: `Give it an ${SELECTION}, or its elements a caseline:precondition.`,
});

const joinsRuns = (id: string, scopeId: string): Failure => ({
  code: 'INVALID_FLOW',
  message: `Gateway "${id}" joins paths from several elements, but "${scopeId}" collects outputs and so keeps them apart.`,
  fix: 'Start these paths from one parallel gateway, or remove the outputCollection.',
});
