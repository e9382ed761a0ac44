import type { AutomaticSpec, Failure } from '../contract.js';
import { compileFeel } from '../expressions/feel.js';
import type { Json } from '../json.js';
import { checkParts } from './check-parts.js';
import type { FlowNode } from './model.js';
import { HANDLER_PARTS, readHandler } from './read-handler.js';
import { readParameters, setInputs } from './read-mappings.js';
import { evaluating, type Job, placeOf, readCall, readJavaWork, readScriptWork, type Work } from './read-work.js';
import type { Reading } from './reading.js';
import { compile, type Setting } from './setting.js';
import { attribute, childNamed, isFalse, isTrue, textOf, type XmlElement } from './xml.js';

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

export const DECISION_PARTS = [
  ...['', 'Binding', 'Version', 'VersionTag'].map((suffix) => `@camunda:decisionRef${suffix}`),
  '@camunda:mapDecisionResult',
  'zeebe:calledDecision',
];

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
  if (countBindings(binding) + Number(!!jobType && jobType !== topic) > 1)
    reading.findings.warn(id, severalBindings(id));

  if (taskType && !isTrue(inline)) return { queued: readHandler(node, xml, { taskType }, reading) };
  const work = taskType
    ? readCall(job, { taskType }, reading)
    : (readConnector(job, reading) ?? readJavaWork(job, 'camunda:', reading) ?? readCode(job, reading));
  return work && { inline: work };
}

function countBindings(xml: XmlElement): number {
  const named = ['type', 'class', 'delegateExpression', 'expression'].filter((name) =>
    attribute(xml, `camunda:${name}`),
  );
  return named.length + Number(!!childNamed(xml, 'camunda:connector'));
}

function readCode(job: Job, reading: Reading): Work | undefined {
  const { xml } = job;
  const decision =
    attribute(xml, 'camunda:decisionRef') ?? attribute(childNamed(xml, 'zeebe:calledDecision'), 'decisionId');
  if (decision) return readCall(job, { taskType: decision }, reading);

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

/** A connector has a scope of its own: its handler sees its inputs, and only its outputs get out. */
function readConnector(job: Job, reading: Reading): Work | undefined {
  const { id, key } = job.node;
  const connector = childNamed(job.binding, 'camunda:connector');
  const taskType = connector && textOf(connector, 'camunda:connectorId');
  if (!connector || !taskType) return undefined;
  checkParts(id, connector, ['camunda:connectorId', 'camunda:inputOutput'], reading.findings);
  const { inputs, outputs } = readParameters(id, connector, reading);
  const call = readCall({ ...job, resultVariable: undefined }, { taskType }, reading);

  return ({ run, token }) => {
    const scope = run.tokens.create(key, token, { variables: {} });
    const environment = run.environmentOf(scope);
    setInputs(inputs, environment);
    run.data.assignLocal(scope.id, call(environment));
    const result = outputs.map(({ name, value }): [string, Json] => [name, value(environment)]);
    run.tokens.remove(scope.id);
    return Object.fromEntries(result);
  };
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
  message: `"${id}" names its work in several ways. Only the first of these counts: topic, task definition, connector, class, delegateExpression, expression.`,
  fix: 'Remove the others.',
});

const badInline = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:inline of "${id}" is not true or false, or is false on a class, an expression or a script.`,
  fix: 'Write "true" to run the task inline. For a queued task, use camunda:type="external" with a camunda:topic.',
});
