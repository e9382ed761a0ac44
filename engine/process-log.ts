/** A line that a model or a handler adds to its case's timeline. */
export interface LogEntry {
  text: string;
  /** The case's people see it too, and not only the staff. */
  isPublic?: true;
}

/** Adds a line to the case's timeline. It is internal, unless it says otherwise. */
export type Log = (text: string, options?: { visibility?: 'internal' | 'public' }) => void;

/** With these a result of the largest size still fits in one record. */
const [MAX_TEXT_LENGTH, MAX_ENTRIES] = [1000, 20];

/** A text never fails the work that it tells of: it is cut, and rid of what cannot be stored. A blank one is no entry. */
export function logEntryOf(given: string, isPublic: boolean): LogEntry | undefined {
  const whole = given.trim();
  const cut = whole.length > MAX_TEXT_LENGTH ? `${whole.slice(0, MAX_TEXT_LENGTH - 1)}…` : whole;
  const text = cut.replace(/(?![\n\t])\p{Cc}/gu, ' ').toWellFormed();
  return text === '' ? undefined : { text, ...(isPublic && { isPublic }) };
}

/** What one call of a handler logs. It counts only with that call's result. */
export class HandlerLog {
  readonly #entries: LogEntry[] = [];
  #leftOut = 0;

  readonly add: Log = (text, options) => {
    const entry = logEntryOf(String(text), options?.visibility === 'public');
    if (entry && this.#entries.length < MAX_ENTRIES) this.#entries.push(entry);
    else if (entry) this.#leftOut++;
  };

  /** To be spread into the result. */
  take(): { log?: LogEntry[] } {
    const rest = `Entries left out: ${this.#leftOut}. A handler may add ${MAX_ENTRIES} in one call.`;
    const log = this.#leftOut > 0 ? [...this.#entries, { text: rest }] : [...this.#entries];
    return log.length > 0 ? { log } : {};
  }
}
