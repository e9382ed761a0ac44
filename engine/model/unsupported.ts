import type { Failure } from '../contract.js';

/**
 * What to tell the author of a model that uses something the engine does not run. A row only words the refusal:
 * whatever no element reads, and is not known to be inert, is refused with or without one.
 */
const ROWS: { names: RegExp; feature: string; fix: string }[] = [
  {
    names: /^(subProcess|transaction|adHocSubProcess|callActivity)$/,
    feature: 'Subprocesses and call activities',
    fix: 'Move the steps into the process itself.',
  },
  {
    names: /^(inclusive|eventBased|complex)Gateway$/,
    feature: 'Inclusive, event-based and complex gateways',
    fix: 'Model the choice with exclusive and parallel gateways.',
  },
  {
    names: /^(send|script|businessRule)Task$/,
    feature: 'Send, script and business rule tasks',
    fix: 'Use a service task, and do the work in its handler.',
  },
  {
    names: /^(receiveTask|intermediateCatchEvent|boundaryEvent|\w+EventDefinition|eventDefinitionRef)$/,
    feature: 'Events with a trigger or a result',
    fix: 'Use a plain event, or a task that is completed when the event occurs.',
  },
  {
    names: /^isForCompensation$/,
    feature: 'Compensation handlers',
    fix: 'Reach the task by a sequence flow.',
  },
  {
    names: /LoopCharacteristics$/,
    feature: 'Loop and multi-instance markers',
    fix: 'Model the loop with an exclusive gateway, or loop inside the handler.',
  },
  {
    names: /^camunda:(class|delegateExpression|expression|resultVariable|field|connector)$/,
    feature: 'Java delegates, expression tasks and connectors',
    fix: 'Use camunda:type="external" with a camunda:topic, and write a handler for that topic.',
  },
  {
    names: /^camunda:async(Before|After)?$/,
    feature: 'Asynchronous continuations',
    fix: 'Remove the marker. Every user task and service task already has a save point on both sides.',
  },
  {
    names: /:(execution|task)Listeners?$/,
    feature: 'Listeners',
    fix: "Move the listener's work into a service task.",
  },
  {
    names: /^(camunda:inputOutput|zeebe:ioMapping|ioSpecification|data(In|Out)put(Association)?)$/,
    feature: 'Input and output mappings',
    fix: 'Remove the mapping. A task sees the whole dossier, and its result is written there.',
  },
  {
    names: /^(camunda:(assignee|candidate\w+|initiator)|zeebe:assignmentDefinition|humanPerformer|potentialOwner)$/,
    feature: 'Assignees, candidates and initiators',
    fix: 'Remove the assignment.',
  },
  {
    names: /^(camunda:(dueDate|followUpDate|(job|task)?[pP]riority)|zeebe:(taskSchedule|priorityDefinition))$/,
    feature: 'Due dates and priorities',
    fix: 'Remove the setting.',
  },
  {
    names: /^camunda:form(Data|Property)$/,
    feature: 'Form fields in the model',
    fix: 'Remove the fields, and name a form with camunda:formKey.',
  },
  {
    names: /^caseline:/,
    feature: 'Unknown or misplaced Caseline settings',
    fix: 'The only setting is caseline:pool, an attribute of a process or a service task.',
  },
];

export const unsupportedElement = (id: string, name: string): Failure =>
  refusal('UNSUPPORTED_ELEMENT', `"${id}" is an element of type ${name}.`, name);

export function unsupportedPart(id: string, part: string): Failure {
  const name = part.replace(/^@/, '');
  return refusal('UNSUPPORTED_FEATURE', `"${id}" has ${name}.`, name);
}

function refusal(code: string, fact: string, name: string): Failure {
  const row = ROWS.find(({ names }) => names.test(name));
  return row
    ? { code, message: `${fact} ${row.feature} are not supported.`, fix: row.fix }
    : {
        code,
        message: `${fact} It is not supported in that place.`,
        fix: 'Check its spelling and place, or remove it.',
      };
}
