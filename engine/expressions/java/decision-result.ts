import type { Json, Variables } from '../../json.js';
import { isObject, ownValue } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import { methods } from './call.js';

// Camunda 7's `DmnDecisionResult`. Here it is plain JSON: a list with a row for each hit.

export function singleResult(rows: Json[]): Json {
  if (rows.length > 1) throw new ExpressionError(`it gave ${rows.length} results, where at most one is expected`);
  return rows[0] ?? null;
}

export function singleEntry(row: Json): Json {
  const values = isObject(row) ? Object.values(row) : [];
  if (values.length > 1) throw new ExpressionError(`it gave ${values.length} outputs, where one is expected`);
  return values[0] ?? null;
}

/** Leaves out the rows whose cell is empty. */
export const collectEntries = (rows: Json[], name: string): Json[] =>
  rows.flatMap((row) => (isObject(row) && Object.hasOwn(row, name) ? [row[name] ?? null] : []));

export const RESULT_METHODS = methods<Json[]>({
  getResultList: (rows) => rows,
  getFirstResult: (rows) => rows[0] ?? null,
  getSingleResult: singleResult,
  getSingleEntry: (rows) => singleEntry(singleResult(rows)),
  collectEntries: (rows, call) => collectEntries(rows, call.text(0)),
});

export const ROW_METHODS = methods<Variables>({
  getEntry: (row, call) => ownValue(row, call.text(0)) ?? null,
  getEntryMap: (row) => row,
  getFirstEntry: (row) => Object.values(row)[0] ?? null,
  getSingleEntry: singleEntry,
});
