import type { AutomaticSpec, Failure } from '../contract.js';
import { compileFeel } from '../expressions/feel.js';
import { checkExtension, warnOfUnused } from './check-parts.js';
import type { FlowNode } from './model.js';
import { readConnector } from './read-connector.js';
import { DECISION_PARTS, readDecisionCall } from './read-decision-call.js';
import { HANDLER_PARTS, readHandler } from './read-handler.js';
import { evaluating, type Job, placeOf, readCall, readJavaWork, readScriptWork, type Work } from './read-work.js';
import type { Reading } from './reading.js';
import { compile, type Setting } from './setting.js';
import { attribute, childNamed, isFalse, isTrue, type XmlElement } from './xml.js';

/** A queued task is a request and a reply. Inline work is done within the stretch. */
export type Implementation = { readonly queued: Setting<AutomaticSpec> } | { readonly inline: Work };

const RESULT_PARTS = ['@camunda:resultVariable', '@camunda:resultVariableName'];

/** On a task, or on the definition of a message that is thrown. */
export const BINDING_PARTS = [
  ...['type', 'topic', 'class', 'delegateExpression', 'expression', 'taskPriority'].map((name) => `@camunda:${name}`),
  ...RESULT_PARTS,
  'camunda:field',
  'camunda:connector',
];

export const AUTOMATIC_PARTS = [...HANDLER_PARTS, '@caseline:inline', 'zeebe:taskDefinition'];

export const SCRIPT_PARTS = [...RESULT_PARTS, '@scriptFormat', 'script', '@camunda:resource', 'zeebe:script'];

const ZEEBE_PARTS = {
  'zeebe:taskDefinition': ['@type', '@retries'],
  'zeebe:script': ['@expression', '@resultVariable'],
  'zeebe:calledDecision': ['@decisionId', '@resultVariable', '@bindingType', '@versionTag'],
};

/** Which handler or code does an element's work, in Camunda 7's spelling or Camunda 8's. Undefined if it names none. */
export function readImplementation(
  node: FlowNode,
  xml: XmlElement,
  binding: XmlElement,
  reading: Reading,
): Implementation | undefined {
  const { id } = node;
  const zeebeResult = attribute(
    childNamed(xml, 'zeebe:script') ?? childNamed(xml, 'zeebe:calledDecision'),
    'resultVariable',
  );
  const camundaResult =
    attribute(binding, 'camunda:resultVariable') ?? attribute(binding, 'camunda:resultVariableName');
  const job: Job = { node, xml, binding, path: [id], setting: 'work', resultVariable: camundaResult ?? zeebeResult };

  const topic = attribute(binding, 'camunda:type') === 'external' ? attribute(binding, 'camunda:topic') : undefined;
  const jobType = attribute(childNamed(xml, 'zeebe:taskDefinition'), 'type');
  const taskType = topic ?? jobType;
  const inline = attribute(xml, 'caseline:inline');
  const agrees = inline === undefined || isTrue(inline) || (isFalse(inline) && taskType);
  if (!agrees) reading.findings.error(id, badInline(id));
  if (countBindings(xml, binding) + Number(!!jobType && jobType !== topic) > 1) {
    reading.findings.warn(id, severalBindings(id));
  }
  checkUnused(job, !!taskType && !isTrue(inline), reading);

  if (taskType && !isTrue(inline)) return { queued: readHandler(node, xml, { taskType }, reading) };
  const work = taskType
    ? readCall(job, { taskType }, reading)
    : (readConnector(job, reading) ??
      readJavaWork(job, 'camunda:', reading) ??
      readDecisionCall(job, reading) ??
      readCode(job, reading));
  return work && { inline: work };
}

function countBindings(xml: XmlElement, binding: XmlElement): number {
  return [
    ...['type', 'class', 'delegateExpression', 'expression'].map((name) => attribute(binding, `camunda:${name}`)),
    childNamed(binding, 'camunda:connector'),
    attribute(xml, 'camunda:decisionRef') ?? childNamed(xml, 'zeebe:calledDecision'),
    childNamed(xml, 'zeebe:script'),
    childNamed(xml, 'script')?.text.trim() || attribute(xml, 'camunda:resource'),
  ].filter(Boolean).length;
}

function checkUnused({ node: { id }, xml, binding }: Job, isQueued: boolean, { findings }: Reading): void {
  const warn = (parts: string[], cause: string) => warnOfUnused(id, binding, parts, cause, findings);
  if (isQueued) warn([...RESULT_PARTS, 'camunda:field'], 'a queued task gets and gives only variables');
  else warn(['camunda:errorEventDefinition'], 'only a queued task has such rules');
  if (childNamed(binding, 'camunda:connector')) warn(RESULT_PARTS, 'a connector gives its result by output parameters');
  if (attribute(binding, 'camunda:type') !== 'external') warn(['@camunda:topic'], 'camunda:type is not "external"');
  if (!attribute(binding, 'camunda:decisionRef'))
    warn(
      DECISION_PARTS.filter((part) => part.startsWith('@')),
      'it has no camunda:decisionRef',
    );

  for (const [name, parts] of Object.entries(ZEEBE_PARTS)) {
    const extension = childNamed(xml, name);
    if (extension) checkExtension(id, extension, parts, findings);
  }
}

function readCode(job: Job, reading: Reading): Work | undefined {
  const { xml } = job;
  const scriptJob = { ...job, setting: 'script' };
  const feel = attribute(childNamed(xml, 'zeebe:script'), 'expression')?.replace(/^=/, '');
  if (feel) return evaluating(scriptJob, compile(placeOf(scriptJob), feel, compileFeel, reading));
  const [source, resource] = [childNamed(xml, 'script')?.text.trim(), attribute(xml, 'camunda:resource')];
  if (source === undefined && !resource) return undefined;
  return readScriptWork(
    scriptJob,
    { language: attribute(xml, 'scriptFormat'), source: source ?? '', resource },
    reading,
  );
}

/** A task that names no work is queued under a name of its own, so that a draft can be tried. */
export function readUnnamedWork(node: FlowNode, xml: XmlElement, reading: Reading): Implementation {
  const taskType = `${reading.processId}.${node.id}`;
  const isHalfNamed = attribute(xml, 'camunda:type') ?? childNamed(xml, 'camunda:connector');
  if (isHalfNamed)
    reading.findings.error(
      node.id,
      noTaskType(node.id, 'has a camunda:type or a connector, but no topic or connectorId'),
    );
  else
    reading.findings.warn(
      node.id,
      noTaskType(node.id, `does not say what does its work, so it waits for a handler of "${taskType}"`),
    );
  return { queued: readHandler(node, xml, { taskType }, reading) };
}

const noTaskType = (id: string, fault: string): Failure => ({
  code: 'NO_TASK_TYPE',
  message: `Task "${id}" ${fault}.`,
  fix: 'Give it camunda:type="external" with a camunda:topic, or a zeebe:taskDefinition with a type.',
});

const severalBindings = (id: string): Failure => ({
  code: 'SETTING_IGNORED',
  message: `"${id}" names its work in several ways. Only the first of these counts: topic, task definition, connector, class, delegateExpression, expression, decision, script.`,
  fix: 'Remove the others.',
});

const badInline = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:inline of "${id}" is not true or false, or is false on a class, an expression or a script.`,
  fix: 'Write "true" to run the task inline. For a queued task, use camunda:type="external" with a camunda:topic.',
});
