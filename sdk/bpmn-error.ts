import { BpmnError as AnyBpmnError } from '../engine/handler-errors.js';
import type { Variables } from '../engine/json.js';
import type { ErrorCode } from './register.js';

export type BpmnError = AnyBpmnError;

/**
 * Throw it from a handler to end the task with an outcome that the model handles, on an error boundary event. Its variables
 * are stored like the result of a task.
 */
export const BpmnError: new (code: ErrorCode, message?: string, variables?: Variables) => BpmnError = AnyBpmnError;
