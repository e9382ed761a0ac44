import type { Call } from './contract.js';
import type { Variables } from './json.js';
import { measure } from './measure.js';

const LARGE_BYTES = 2048;

/** What a handler is told of its call. It is a copy, because a handler may change what it is given. */
export function givenTo({ elementId, spec, variables, arguments: parameters, fields, event, undoes }: Call) {
  const { taskType, headers = {} } = spec;
  return {
    ...structuredClone({ headers, arguments: parameters, fields, undoes: undoes ?? null }),
    dossier: copyOf(variables),
    taskType,
    elementId,
    event: event ?? null,
  };
}

/** A large field is copied when it is first read. Else each instance of a multi-instance would copy the whole collection. */
function copyOf(variables: Variables): Variables {
  const copy: Variables = {};
  const define = (name: string, how: PropertyDescriptor) =>
    Object.defineProperty(copy, name, { ...how, enumerable: true, configurable: true });
  for (const [name, value] of Object.entries(variables)) {
    const set = (own: unknown) => define(name, { value: own, writable: true })[name];
    if (typeof value !== 'object') set(value);
    else if (measure(value).bytes < LARGE_BYTES) set(structuredClone(value));
    else define(name, { get: () => set(structuredClone(value)), set });
  }
  return copy;
}

/** The variables that a handler's return value sets. Throws if JSON cannot hold it. */
export function variablesFrom(returned: unknown, resultVariable?: string): Variables {
  const fields = resultVariable === undefined ? (returned ?? {}) : { [resultVariable]: returned ?? null };
  const variables = JSON.parse(JSON.stringify(fields, refuseLoss));
  if (typeof variables !== 'object' || variables === null || Array.isArray(variables)) {
    throw new Error('it is not an object with the fields to set.');
  }
  return variables;
}

/** JSON.stringify would turn these into `null`, `{}` or nothing, without a word. */
export function refuseLoss(key: string, value: unknown): unknown {
  const lost =
    (typeof value === 'number' && !Number.isFinite(value)) ||
    typeof value === 'bigint' ||
    typeof value === 'function' ||
    value instanceof Map ||
    value instanceof Set ||
    value instanceof Promise;
  if (lost)
    throw new Error(
      `"${key}" is ${typeof value === 'number' ? value : `a ${value.constructor.name}`}, which JSON cannot hold.`,
    );
  return value;
}
