import type { Failure } from '../contract.js';

/**
 * What to tell the author of a model that uses something the engine does not run. A row only words the finding:
 * whatever no element reads, and is not known to be inert, is reported with or without one.
 */
const ROWS: { names: RegExp; cause: string; fix: string }[] = [
  {
    names: /^complexGateway$/,
    cause: 'Complex gateways are not supported.',
    fix: 'Use an inclusive gateway, or a multi-instance with a completion condition.',
  },
  {
    names: /^standardLoopCharacteristics$/,
    cause: 'Standard loops are not supported.',
    fix: 'Model the loop with an exclusive gateway, or as a sequential multi-instance.',
  },
  {
    names: /^(instantiate|eventGatewayType)$/,
    cause: 'Only a start event can start a case.',
    fix: 'Use a message start event for each message.',
  },
  {
    names: /^camunda:(caseRef|variableMapping\w+)$/,
    cause: 'CMMN cases and mappings in Java are not supported.',
    fix: 'Call a process, and pass its variables with camunda:in and camunda:out.',
  },
  {
    names: /^camunda:(candidateStarter\w+|potentialStarter)$/,
    cause: 'Every signed-in user may start the case.',
    fix: 'If that is too many, check the initiator in the model.',
  },
  {
    names: /^camunda:form(Data|Property)$/,
    cause: 'It makes no form there.',
    fix: 'Give a user task or a start event a .form file, or camunda:formData.',
  },
  {
    names: /^resourceRef$/,
    cause: 'A resource is no user or group.',
    fix: 'Name them with camunda:assignee, camunda:candidateUsers or camunda:candidateGroups.',
  },
  {
    names: /^caseline:/,
    cause: 'Caseline has no such setting in that place.',
    fix: 'A process takes caseline:pool, lock, timeZone, dossierSchema and the element metadata; an automatic task pool, lock, inline and timeout; a user task lock and expiry; a timer event timeZone; a message or signal event correlationKey; an element in an ad-hoc subprocess precondition, entryCondition, required and repeatable; a subprocess exitCondition; an intermediate throw event milestone. Any of them, and a gateway, takes log and publicLog.',
  },
];

const OTHER = { cause: 'It has no meaning in that place.', fix: 'Check its spelling and place, or remove it.' };

/** Both Camundas pass over an extension that is out of place, and their modellers leave many behind. */
export const isIgnorable = (part: string): boolean =>
  /^@?(camunda|zeebe):|^resourceRef$/.test(part) && !/caseRef|variableMapping/.test(part);

export const unsupportedElement = (id: string, name: string): Failure =>
  finding('UNSUPPORTED_ELEMENT', `"${id}" is an element of type ${name}.`, name);

export const unsupportedPart = (id: string, part: string): Failure =>
  finding('UNSUPPORTED_FEATURE', `"${id}" has ${nameOf(part)}.`, nameOf(part));

export const ignoredPart = (id: string, part: string): Failure =>
  finding('SETTING_IGNORED', `The ${nameOf(part)} of "${id}" is ignored.`, nameOf(part));

export const unusedPart = (id: string, part: string, cause: string): Failure => ({
  code: 'SETTING_IGNORED',
  message: `The ${nameOf(part)} of "${id}" is ignored, because ${cause}.`,
  fix: 'Remove it, or let the handler do what it asks for.',
});

const nameOf = (part: string): string => part.replace(/^@/, '');

function finding(code: string, fact: string, name: string): Failure {
  const { cause, fix } = ROWS.find(({ names }) => names.test(name)) ?? OTHER;
  return { code, message: `${fact} ${cause}`, fix };
}
