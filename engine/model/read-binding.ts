import type { Failure } from '../contract.js';
import { parseBeanCall } from '../expressions/juel/bean-call.js';
import type { Findings } from './findings.js';
import { checkFixedName } from './read-task-options.js';
import { attribute, childNamed, isFalse, isTrue, type XmlElement } from './xml.js';

export const BINDING_PARTS = [
  '@camunda:type',
  '@camunda:topic',
  '@camunda:class',
  '@camunda:delegateExpression',
  '@camunda:expression',
  '@caseline:inline',
  'zeebe:taskDefinition',
];

/** Which handler does a task's work, and how it is reached. */
export interface Binding {
  readonly taskType: string;
  readonly inline: boolean;
  /** The arguments of a bean's method, as written. */
  readonly callArguments?: string;
}

export function readBinding(id: string, xml: XmlElement, findings: Findings): Binding {
  const topic = attribute(xml, 'camunda:type') === 'external' ? attribute(xml, 'camunda:topic') : undefined;
  const jobType = attribute(childNamed(xml, 'zeebe:taskDefinition'), 'type');
  const named = (taskType: string | undefined, inline: boolean) => (taskType ? [{ taskType, inline }] : []);
  const [binding, ...others]: Binding[] = [
    ...named(topic, false),
    ...named(jobType, false),
    ...named(attribute(xml, 'camunda:class'), true),
    ...['camunda:delegateExpression', 'camunda:expression'].flatMap((name) => readBean(id, xml, name, findings)),
  ];
  if (!binding) {
    // A connector is refused with a finding of its own.
    if (!childNamed(xml, 'camunda:connector')) findings.error(id, noTaskType(id));
    return { taskType: '', inline: false };
  }
  if (others.some(({ taskType }) => taskType !== binding.taskType)) findings.error(id, twoTaskTypes(id));
  checkFixedName(id, 'task type', binding.taskType, findings);

  const inline = attribute(xml, 'caseline:inline');
  const agrees = inline === undefined || isTrue(inline) || (isFalse(inline) && !binding.inline);
  if (!agrees) findings.error(id, badInline(id));
  return { ...binding, inline: binding.inline || isTrue(inline) };
}

function readBean(id: string, xml: XmlElement, name: string, findings: Findings): Binding[] {
  const source = attribute(xml, name);
  if (source === undefined) return [];
  const call = parseBeanCall(source);
  if (!call) findings.error(id, notABean(id, name));
  const binding = { taskType: call?.name ?? '', inline: true };
  if (!call?.argumentText || call.argumentText === 'execution') return [binding];
  findings.warn(id, argumentsNotEvaluated(id));
  return [{ ...binding, callArguments: call.argumentText }];
}

const noTaskType = (id: string): Failure => ({
  code: 'NO_TASK_TYPE',
  message: `Task "${id}" does not say which handler does its work.`,
  fix: 'Give it camunda:type="external" with a camunda:topic, or a zeebe:taskDefinition with a type.',
});

const twoTaskTypes = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${id}" names more than one task type, among its topic, task definition, class and expressions.`,
  fix: 'Keep one of them.',
});

const badInline = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:inline of "${id}" is not true or false, or is false on a class or an expression.`,
  fix: 'Write "true" to run the task inline. For a queued task, use camunda:type="external" with a camunda:topic.',
});

const notABean = (id: string, name: string): Failure => ({
  code: 'UNSUPPORTED_FEATURE',
  message: `The ${name} of "${id}" is neither a bean nor one call of a bean's method. Other expression tasks are not supported.`,
  fix: 'Write it like "${billing}" or "${billing.charge()}", and do the work in the handler of that name.',
});

const argumentsNotEvaluated = (id: string): Failure => ({
  code: 'ARGUMENTS_NOT_EVALUATED',
  message: `The arguments in the expression of "${id}" are not evaluated. Its handler gets their text as the header "arguments".`,
  fix: 'Let the handler read what it needs from the dossier.',
});
