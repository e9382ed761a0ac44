import type { Environment } from '../expression.js';
import { methods } from './call.js';
import { currentDate } from './date-time.js';
import { EXECUTION_METHODS, Execution } from './execution.js';
import { spin } from './spin.js';
import { Task } from './task.js';
import type { Value } from './values.js';

/** The names that Camunda supplies. One that gives undefined is left to a variable of that name. */
export const BUILT_IN_OBJECTS = new Map<string, (environment: Environment) => Value | undefined>([
  ['execution', (environment) => new Execution(environment)],
  ['task', (environment) => environment.task && new Task(environment.task, environment)],
  // A step runs on nobody's behalf, like a job in Camunda.
  ['authenticatedUserId', (environment) => environment.variable('authenticatedUserId') ?? null],
]);

/** Another name for `execution`. Unlike the built-in objects, it gives way to a variable or a bean. */
export const CONNECTOR = 'connector';

export const isConnectorCall = (receiver: string, method: string): boolean =>
  receiver === CONNECTOR && EXECUTION_METHODS.has(method);

/** Undefined if it is neither built in nor a variable. */
export function readName(name: string, environment: Environment): Value | undefined {
  const builtIn = BUILT_IN_OBJECTS.get(name)?.(environment);
  const value = builtIn === undefined ? environment.variable(name) : builtIn;
  return value === undefined && name === CONNECTOR ? new Execution(environment) : value;
}

export const BUILT_IN_FUNCTIONS = methods<Environment>({
  now: currentDate,
  dateTime: currentDate,
  S: (_, call) => spin(call.value(0)),
  JSON: (_, call) => spin(call.value(0)),
  currentUser: () => null,
  currentUserGroups: () => null,
});
