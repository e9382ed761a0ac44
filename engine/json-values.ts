import type { Json, Variables } from './json.js';

export const isObject = (value: Json | undefined): value is Variables =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads past no prototype, so `constructor` and `__proto__` are names like any other. */
export const ownValue = (object: Variables, key: string): Json | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** The JSON Pointer of a field. */
export const pointerTo = (parent: string, key: string): string =>
  `${parent}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** The key that one step of a JSON Pointer names. */
export const keyInPointer = (step: string): string => step.replaceAll('~1', '/').replaceAll('~0', '~');

export function isSameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => isSameJson(item, right[index]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => isSameJson(left[key], ownValue(right, key)));
}

/** Alike for JSON that differs only in the order of its fields, which neither clients nor PostgreSQL keep. */
export const canonicalJson = (value: unknown): string => JSON.stringify(value, sortFields);

function sortFields(_: string, value: Json): Json {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** Describes a value without giving it away, for messages that operators read. */
export function kindOf(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}
