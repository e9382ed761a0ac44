/** The fault lies with the database or the way to it, not with the data. The work is sound: wait, and try it again. */
export class DatabaseUnavailable extends Error {
  /** The SQLSTATE, if the server answered at all. */
  readonly sqlState: string | undefined;

  constructor(cause: DriverError) {
    super(`PostgreSQL is unavailable: ${cause.message || cause.code}`, { cause });
    this.sqlState = cause.severity === undefined ? undefined : cause.code;
    if (this.lacksSetup) this.message += '. Run "caseline setup".';
  }

  /** A schema or a table is missing, which no waiting mends. */
  get lacksSetup(): boolean {
    return this.sqlState === '3F000' || this.sqlState === '42P01';
  }
}

/** The connection ended before the commit was sent, and so late that PostgreSQL may have taken the process for frozen. */
export class CutOff extends DatabaseUnavailable {}

interface DriverError extends Error {
  code?: string;
  severity?: string;
}

/** SQLSTATE classes that blame the data: cardinality, bad value, constraint, too large, raised by a function. */
const causedByData = /^(21|22|23|54|P0)/;

/** Everything else counts as an outage, a full disk or a withdrawn grant included: none of it makes a message poison. */
export function classify(error: DriverError): never {
  throw error.severity !== undefined && causedByData.test(error.code ?? '') ? error : new DatabaseUnavailable(error);
}

/** A deadlock, a serialization failure, a lock that was not had in time, or a key that another transaction inserted first. */
export function isConflict(error: unknown): boolean {
  const state = error instanceof DatabaseUnavailable ? error.sqlState : (error as DriverError | undefined)?.code;
  return state === '40P01' || state === '40001' || state === '55P03' || state === '23505';
}
