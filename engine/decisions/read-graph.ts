import { FeelFunction } from 'feelin';
import type { Failure } from '../contract.js';
import { typeTestOf } from '../expressions/feel/declared.js';
import { claimId } from '../model/read-id.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from '../model/xml.js';
import { checkRequirements } from './check-requirements.js';
import { asKnowledge, type DecisionNode, type Graph, type Service, type Source } from './evaluation.js';
import { boxesIn, boxIn, readBox, readFunction, readVariableType } from './read-logic.js';
import { readTable } from './read-table.js';
import { readItemDefinitions } from './read-type.js';
import { type DmnReading, unsupported, variableOf } from './reading.js';
import type { Logic } from './scope.js';

const READ = ['decision', 'inputData', 'businessKnowledgeModel', 'decisionService'];

/** What is drawn or said about the decisions, and has no part in them. */
const INERT = [
  ...['description', 'extensionElements', 'itemDefinition', 'knowledgeSource', 'textAnnotation', 'association'],
  ...['group', 'elementCollection', 'performanceIndicator', 'organizationUnit'],
];

export interface ReadGraph extends Graph {
  readonly elements: ReadonlyMap<string, XmlElement>;
  readonly decisions: ReadonlyMap<string, DecisionNode>;
  readonly services: readonly Service[];
}

/** Reads the elements of a file, and connects each with those that it requires. */
export function readGraph(definitions: XmlElement, reading: DmnReading): ReadGraph {
  const { findings, dialect } = reading;
  const elements = elementsIn(definitions, reading);
  const ofKind = (kind: string) => [...elements].filter(([, xml]) => xml.name === kind);
  const knowledge = new Map<string, Logic>();
  const graph = { dialect, knowledge };
  for (const [type, holds] of readItemDefinitions(reading)) {
    knowledge.set(typeTestOf(type), () => new FeelFunction(holds, ['value']));
  }

  const inputs = new Map(ofKind('inputData').map(([id, xml]) => [id, readSource(id, xml, reading)]));
  const decisions = new Map<string, DecisionNode>();
  for (const [id, xml] of ofKind('decision')) {
    const box = boxIn(id, xml, reading);
    if (box) decisions.set(id, readDecision(readSource(id, xml, reading), box, reading));
    else findings.warn(id, noLogic(id));
  }
  const functions = new Map<string, XmlElement>(ofKind('decisionService'));
  for (const [id, xml] of ofKind('businessKnowledgeModel')) {
    const logic = childNamed(xml, 'encapsulatedLogic');
    // Camunda's modellers can draw one, but cannot fill it.
    if (dialect !== 'standard' || logic) functions.set(id, xml);
    if (logic && boxesIn(logic).length > 0) knowledge.set(variableOf(xml), readFunction(id, logic, reading));
  }

  /** What the links of this name point to. */
  function linked<Target>(id: string, xml: XmlElement, link: string, targets: ReadonlyMap<string, Target>): Target[] {
    const links = [xml, ...xml.children].flatMap((each) => childrenNamed(each, link));
    return links.flatMap((each) => {
      const href = attribute(each, 'href') ?? '';
      const targetId = href.replace(`${attribute(definitions, 'namespace')}#`, '#').replace(/^#/, '');
      const target = targets.get(targetId);
      if (!target) findings.error(id, badRequirement(id, href, elements.has(targetId)));
      return target ?? [];
    });
  }

  for (const [id, node] of decisions) {
    const xml = elements.get(id) as XmlElement;
    // To the Camundas an input is only a drawing: a decision reads the variables that it names.
    if (dialect === 'standard') node.inputs.push(...linked(id, xml, 'requiredInput', inputs));
    node.decisions.push(...linked(id, xml, 'requiredDecision', decisions));
    linked(id, xml, 'requiredKnowledge', functions);
  }
  checkRequirements(decisions.values(), findings);

  const services = ofKind('decisionService').map(([id, xml]) => {
    const parameters = [...linked(id, xml, 'inputData', inputs), ...linked(id, xml, 'inputDecision', decisions)];
    const service = { id, parameters, outputs: linked(id, xml, 'outputDecision', decisions) };
    knowledge.set(variableOf(xml), asKnowledge(service, graph));
    return service;
  });
  return { ...graph, elements, decisions, services };
}

function elementsIn(definitions: XmlElement, { findings }: DmnReading): Map<string, XmlElement> {
  const elements = new Map<string, XmlElement>();
  const claims = { ids: new Set<string>(), findings };
  const fileId = attribute(definitions, 'id')?.slice(0, 255) ?? 'definitions';
  for (const xml of definitions.children.filter(({ name }) => !INERT.includes(name))) {
    if (READ.includes(xml.name)) {
      const id = claimId(withId(xml), claims);
      if (id !== undefined) elements.set(id, xml);
    } else {
      const fix = xml.name === 'import' ? 'Copy what it imports into this file.' : 'Check its spelling, or remove it.';
      findings.error(fileId, unsupported(fileId, `an element <${xml.name}>`, fix));
    }
  }
  return elements;
}

/** DMN asks only for a name, and some tools write an id only on what is linked to. */
function withId(xml: XmlElement): XmlElement {
  if (attribute(xml, 'id')) return xml;
  return { ...xml, attributes: new Map([['id', variableOf(xml).replace(/[\s:]/g, '_')]]) };
}

const readSource = (id: string, xml: XmlElement, reading: DmnReading): Source => ({
  id,
  name: variableOf(xml),
  conform: readVariableType(id, xml, reading),
});

function readDecision(source: Source, box: XmlElement, reading: DmnReading): DecisionNode {
  const { id, name, conform } = source;
  const node = { ...source, inputs: [], decisions: [] };
  if (box.name === 'decisionTable') {
    const table = readTable(id, box, reading);
    // Camunda's modellers leave a literal expression's variable behind when it becomes a table.
    if (reading.dialect !== 'standard') return { ...node, decide: table };
    const decide: DecisionNode['decide'] = (scope) => {
      const outcome = table(scope);
      return { ...outcome, value: conform(outcome.value) };
    };
    return { ...node, decide };
  }
  const logic = readBox(id, box, reading);
  const decide: DecisionNode['decide'] = (scope) => {
    const value = conform(logic(scope));
    return { value, rows: [{ [name]: value }], isList: false };
  };
  return { ...node, decide };
}

const noLogic = (id: string): Failure => ({
  code: 'NO_DECISION_LOGIC',
  message: `Decision "${id}" has no table and no expression, so it is left out.`,
  fix: 'Give it one, if a task is to call it.',
});

const badRequirement = (id: string, href: string, isDrawn: boolean): Failure => ({
  code: 'INVALID_REQUIREMENT',
  message: `"${id}" requires "${href.slice(0, 255)}", which ${isDrawn ? 'has no logic, or is of the wrong kind' : 'is not in this file'}.`,
  fix: 'Keep a decision and all that it requires, with their logic, in one file.',
});
