import type { Form, Json, JsonObject } from 'caseline/client';
import { isObject, isSame } from '../data/json.js';

/** One value at the four stages of its way through a form. */
export interface Stages<Value = Json | undefined> {
  /** In the case. */
  seen: Value;
  /** With the draft laid over it. */
  opened: Value;
  /** As form-js took it in: it fills in blanks, and turns a number in a text field into text. */
  initial: Value;
  current: Value;
}

/**
 * The fields to hand in. What the person has not touched keeps its value from the case, whatever form-js has made of it,
 * and so is not sent at all.
 */
export function enteredIn(stages: Stages<JsonObject>, names: string[], { source, hasSchema }: Form): JsonObject {
  // Without a schema, an empty field is set, as a model from Camunda expects. A schema would often refuse it.
  const staysUnset = (value: Json | undefined): boolean =>
    hasSchema && (value === null || value === '' || isSame(value, []) || (value === false && source === 'schema'));

  function outcomeOf({ seen, opened, initial, current }: Stages): Json | undefined {
    if (isObject(current)) {
      const fields = Object.keys(current).map((name) => [
        name,
        outcomeOf(inside({ seen, opened, initial, current }, name)),
      ]);
      const merged = Object.entries({ ...(isObject(opened) && opened), ...Object.fromEntries(fields) }).filter(
        ([, value]) => value !== undefined,
      );
      return merged.length === 0 && seen === undefined ? undefined : (Object.fromEntries(merged) as JsonObject);
    }
    if (opened !== undefined && isSame(initial, current)) return opened;
    if (seen === undefined && staysUnset(current) && (current !== false || isSame(initial, current))) return undefined;
    // The items of a list may have moved, so none is compared with what was at its place.
    const fresh = (item: Json) =>
      outcomeOf({ seen: undefined, opened: undefined, initial: undefined, current: item }) ?? {};
    return Array.isArray(current) ? current.map((item) => (isObject(item) ? fresh(item) : item)) : current;
  }

  const values = names.map((name) => [name, outcomeOf(inside(stages, name))] as const);
  return Object.fromEntries(
    values.filter(([name, value]) => value !== undefined && !isSame(value, stages.seen[name])),
  ) as JsonObject;
}

function inside({ seen, opened, initial, current }: Stages, name: string): Stages {
  const at = (holder: Json | undefined) => (isObject(holder) && Object.hasOwn(holder, name) ? holder[name] : undefined);
  return { seen: at(seen), opened: at(opened), initial: at(initial), current: at(current) };
}
