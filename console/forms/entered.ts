import type { Form, Json, JsonObject } from 'caseline/client';
import { isObject, isSame } from '../data/json.js';
import { fieldsOf, namesIn } from './fields.js';

/** One value at each stage of its way through a form. */
export interface Stages<Value = Json | undefined> {
  /** In the case. */
  seen: Value;
  /** With the draft laid over it. */
  opened: Value;
  /** As form-js took it in: it fills in blanks, and turns a number in a text field into text. */
  initial: Value;
  current: Value;
  /** Only what is in sight and enabled. */
  submitted: Value;
}

/**
 * The fields to hand in. What the person has not touched keeps its value from the case, whatever form-js has made of it,
 * and so is not sent at all.
 */
export function enteredIn(stages: Stages<JsonObject>, { form, source, hasSchema }: Form): JsonObject {
  const inputs = new Map(fieldsOf(form).map(({ path, inputType }) => [path, inputType]));

  function outcomeAt(path: string, at: Stages): Json | undefined {
    if (inputs.get(path)) return outcomeOfInput(at, inputs.get(path) === 'datetime');
    const { seen, opened, current } = at;
    if (Array.isArray(current)) {
      if (seen === undefined && current.length === 0 && hasSchema) return undefined;
      return current.map((row, index) => outcomeAt(path, rowIn(at, index)) ?? (isObject(row) ? {} : row));
    }
    if (!isObject(current)) return current;
    const fields = Object.keys(current).map((name) => [name, outcomeAt(`${path}.${name}`, inside(at, name))] as const);
    const set = fields.filter(([, value]) => value !== undefined);
    // form-js makes an object for each group, even where the case has none, or null.
    return set.length === 0 && !isObject(opened) && fields.length > 0
      ? opened
      : (Object.fromEntries(set) as JsonObject);
  }

  function outcomeOfInput({ seen, opened, initial, current, submitted }: Stages, isTime: boolean): Json | undefined {
    if (submitted === undefined) return seen;
    const isUntouched = isSame(initial, current) || (isTime && minuteOf(initial) === minuteOf(current));
    if (isUntouched && opened !== undefined) return opened;
    const isBlank =
      current === null ||
      current === '' ||
      isSame(current, []) ||
      (current === false && isUntouched && source === 'schema');
    // Without a schema, an empty field is set, as a model from Camunda expects. A schema would often refuse it.
    return isBlank && hasSchema && seen === undefined ? undefined : current;
  }

  const values = [...namesIn(form)].map((name) => [name, outcomeAt(name, inside(stages, name))] as const);
  return Object.fromEntries(
    values.filter(([name, value]) => value !== undefined && !isSame(value, stages.seen[name])),
  ) as JsonObject;
}

/** form-js rewrites a time as soon as it shows it: in the browser's zone, and without seconds. */
const minuteOf = (time: Json | undefined): number =>
  Math.floor(Date.parse(`${time}`.replace(/^(?=\d\d:)/, '2000-01-01T')) / 60_000);

function inside({ seen, opened, initial, current, submitted }: Stages, name: string): Stages {
  const at = (holder: Json | undefined) => (isObject(holder) && Object.hasOwn(holder, name) ? holder[name] : undefined);
  return { seen: at(seen), opened: at(opened), initial: at(initial), current: at(current), submitted: at(submitted) };
}

/** Rows move when one is removed. So a row is taken for the one that it opened as, if they agree in at least as much as any other. */
function rowIn(at: Stages, index: number): Stages {
  const rowsOf = (stage: Json | undefined) => (Array.isArray(stage) ? stage : []);
  const [initials, row] = [rowsOf(at.initial), rowsOf(at.current)[index]];
  const likeness = initials.map((other) =>
    isObject(row) && isObject(other)
      ? Object.keys(row).filter((name) => row[name] && isSame(row[name], other[name])).length
      : 0,
  );
  const best = Math.max(1, ...likeness);
  const from = likeness[index] === best ? index : likeness.indexOf(best);
  const opened = rowsOf(at.opened)[from];
  return { seen: opened, opened, initial: initials[from], current: row, submitted: rowsOf(at.submitted)[index] };
}
