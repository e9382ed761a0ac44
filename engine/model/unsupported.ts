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
    names: /^(\w+EventDefinition|eventDefinitionRef|instantiate)$/,
    feature: 'Events of that kind in that place',
    fix: 'Use a plain event, a timer or message on a catch or boundary event, or an error on a boundary event.',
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
    names: /^camunda:(field|connector)$/,
    feature: 'Injected fields and connectors',
    fix: 'Use camunda:type="external" with a camunda:topic, and write a handler for that topic.',
  },
  {
    names: /^camunda:resultVariable(Name)?$/,
    feature: 'Result variables',
    fix: 'Remove the setting, and let the handler return an object with a field of that name.',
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
    names: /^camunda:(candidateStarter\w+|initiator)$/,
    feature: 'Candidate starters and initiators',
    fix: 'Remove the setting. If the model needs to know who started the case, put that in the dossier.',
  },
  {
    names: /^camunda:form(Data|Property)$/,
    feature: 'Form fields in the model',
    fix: 'Remove the fields, and name a form with camunda:formKey.',
  },
  {
    names: /^caseline:/,
    feature: 'Unknown or misplaced Caseline settings',
    fix: 'A process takes caseline:pool and lock; a service task pool, lock, inline and timeout; a user task lock and expiry.',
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
