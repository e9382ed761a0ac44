import type { Json, JsonObject } from 'caseline/client';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function isSame(one: Json | undefined, other: Json | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || one === null || other === null) return one === other;
  const [left, right] = [one as JsonObject, other as JsonObject];
  return (
    Array.isArray(one) === Array.isArray(other) &&
    Object.keys({ ...left, ...right }).every((name) => isSame(left[name], right[name]))
  );
}

export const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

/** For what a person has typed. Nothing counts as no fields. */
export function parseFields(text: string): JsonObject {
  let fields: unknown;
  try {
    fields = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`That is not JSON: ${(error as Error).message}.`);
  }
  if (!isObject(fields)) throw new Error('Write an object, such as {"amount": 12}.');
  return fields;
}
