import type { BpmnErrorData, Failure } from '../contract.js';
import type { Variables } from '../json.js';
import type { Thrown } from '../state.js';

export const thrownError = ({ code, message, variables }: BpmnErrorData & { variables: Variables }): Thrown => ({
  kind: 'error',
  code,
  variables,
  ...(message && { message }),
});

export function notCaught(elementId: string, { kind, code = '' }: Thrown): Failure {
  if (kind === 'cancel') {
    return {
      code: 'CANCEL_NOT_CAUGHT',
      message: `"${elementId}" cancels a transaction that has no cancel boundary event.`,
      fix: 'Cancel the case. For future cases, attach a cancel boundary event to the transaction.',
    };
  }
  return {
    code: kind === 'error' ? 'ERROR_NOT_CAUGHT' : 'ESCALATION_NOT_CAUGHT',
    message: `"${elementId}" threw the ${kind === 'error' ? 'BPMN error' : kind} "${code.slice(0, 255)}", which nothing catches.`,
    fix: `Use a code that the model catches, or correct the dossier so that the case takes another way. For future cases, add an ${kind} boundary event or event subprocess.`,
  };
}
