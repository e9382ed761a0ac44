import { isBpmnError } from '../handler-errors.js';
import type { Json } from '../json.js';
import { copyAsJson, copyJson } from './data.js';
import { type Environment, ExpressionError } from './expression.js';

/** Calls one of the project's functions. It gets copies, so it cannot change a variable. */
export function callFunction(name: string, parameters: Json[], environment: Environment): Json {
  const projectFunction = environment.functions.get(name);
  if (!projectFunction) {
    throw new ExpressionError(`the function "${name}" is not among the \`functions\` in caseline.config.ts`);
  }
  try {
    return copyAsJson(projectFunction(...parameters.map(copyJson)), (other) => standIn(other, name));
  } catch (cause) {
    if (cause instanceof ExpressionError || isBpmnError(cause)) throw cause;
    // Its message may quote a parameter.
    const kind = cause instanceof Error ? cause.name : 'a value that is not an Error';
    throw new ExpressionError(`the function "${name}" threw ${kind}`, { cause });
  }
}

function standIn(value: unknown, name: string): Json {
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  if (value instanceof Promise) {
    // Nobody awaits it, and an unhandled rejection would end the process.
    value.catch(() => {});
    throw new ExpressionError(
      `the function "${name}" returned a promise; make it synchronous, or move it to \`tasks\``,
    );
  }
  throw new ExpressionError(
    `the function "${name}" returned something that is not data; return plain objects, lists, strings, finite numbers, booleans or null`,
  );
}
