// Rows travel to PostgreSQL as one binary array for each column. As JSON they would cost twice as much at both ends.

const postgresEpochMs = Date.UTC(2000, 0);
const headerBytes = 20;

interface Kind<Value> {
  oid: number;
  arrayOid: number;
  bytesOf(value: Value): number;
  /** Returns where the value ends. */
  write(into: Buffer, at: number, value: Value): number;
}

const kind = <Value>(oid: number, arrayOid: number, bytesOf: Kind<Value>['bytesOf'], write: Kind<Value>['write']) =>
  ({ oid, arrayOid, bytesOf, write }) as Kind<unknown>;

const kinds = {
  boolean: kind<boolean>(
    16,
    1000,
    () => 1,
    (into, at, value) => into.writeUInt8(Number(value), at),
  ),
  bytea: kind<Buffer>(
    17,
    1001,
    (value) => value.length,
    (into, at, value) => at + value.copy(into, at),
  ),
  int: kind<number>(
    23,
    1007,
    () => 4,
    (into, at, value) => into.writeInt32BE(value, at),
  ),
  text: kind<string>(25, 1009, Buffer.byteLength, (into, at, value) => at + into.write(value, at)),
  timestamptz: kind<Date>(1184, 1185, () => 8, writeTime),
  uuid: kind<string>(2950, 2951, () => 16, writeUuid),
  // After the number of its format comes its text.
  jsonb: kind<string>(
    3802,
    3807,
    (json) => 1 + Buffer.byteLength(json),
    (into, at, json) => into.writeUInt8(1, at) + into.write(json, at + 1),
  ),
};
type KindName = keyof typeof kinds;

export const arrayOids = Object.values(kinds).map(({ arrayOid }) => arrayOid);

function writeTime(into: Buffer, at: number, time: Date): number {
  return into.writeBigInt64BE(BigInt(time.getTime() - postgresEpochMs) * 1000n, at);
}

function writeUuid(into: Buffer, at: number, id: string): number {
  const digits = id.replaceAll('-', '');
  if (digits.length !== 32 || into.write(digits, at, 'hex') !== 16)
    throw new Error(`"${id.slice(0, 99)}" is not a UUID.`);
  return at + 16;
}

/** A parameter of the type `name[]`. Both null and undefined become null. */
export function arrayOf(name: KindName, given: readonly unknown[]): Buffer {
  const { oid, bytesOf, write } = kinds[name];
  const values = name === 'jsonb' ? given.map((value) => (value === null ? null : JSON.stringify(value))) : given;
  let bytes = headerBytes + 4 * values.length;
  for (const value of values) if (value !== null && value !== undefined) bytes += bytesOf(value);
  const array = Buffer.allocUnsafe(bytes);
  let at = 0;
  // One dimension, perhaps with nulls, counted from 1.
  for (const field of [1, 1, oid, values.length, 1]) at = array.writeInt32BE(field, at);
  for (const value of values) {
    const end = value === null || value === undefined ? undefined : write(array, at + 4, value);
    array.writeInt32BE(end === undefined ? -1 : end - at - 4, at);
    at = end ?? at + 4;
  }
  return array;
}

/**
 * SQL for an array parameter of a prepared statement. Behind a subquery the planner cannot see its length, and so keeps
 * one plan for all lengths.
 */
export const arrayAt = (position: number, name: KindName): string => `(select $${position}::${name}[])::${name}[]`;

/** Some fields of a row, as the parameters of a statement. The field `caseId` is the column `case_id`. */
export class Columns<Field extends string> {
  /** Separated by commas. */
  readonly names: string;
  /** SQL for the rows, as a table named `given`. */
  readonly given: string;
  readonly #fields: [Field, KindName][];

  constructor(fields: Record<Field, KindName>) {
    this.#fields = Object.entries(fields) as [Field, KindName][];
    this.names = this.#fields.map(([field]) => columnOf(field)).join(', ');
    this.given = `unnest(${this.#fields.map(([, name], index) => arrayAt(index + 1, name))}) as given (${this.names})`;
  }

  /** SQL that sets each column to that of `given`, but for these. */
  assignmentsBut(...kept: Field[]): string {
    const columns = this.#fields.flatMap(([field]) => (kept.includes(field) ? [] : columnOf(field)));
    return columns.map((column) => `${column} = given.${column}`).join(', ');
  }

  readonly of = (rows: readonly Record<Field, unknown>[]): Buffer[] =>
    this.#fields.map(([field, name]) =>
      arrayOf(
        name,
        rows.map((row) => row[field]),
      ),
    );
}

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
