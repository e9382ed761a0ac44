import type { AuditRecord } from '../../schemas/records.generated.js';
import { newId } from '../../store/ids.js';

const [mostInWindow, windowMs] = [20, 60_000];

/** Anybody can fail to sign in, at any rate. So each minute's first few are recorded, and the rest as one with a count. */
export class Strangers {
  readonly #publish: (record: AuditRecord) => Promise<void>;
  #window: NodeJS.Timeout | undefined;
  #seen = 0;
  #rest: AuditRecord | undefined;

  /** `publish` must not reject. */
  constructor(publish: (record: AuditRecord) => Promise<void>) {
    this.#publish = publish;
  }

  async add(record: AuditRecord): Promise<void> {
    this.#window ??= setTimeout(() => this.endWindow(), windowMs).unref();
    if (++this.#seen <= mostInWindow) return this.#publish(record);
    const { address, operation } = this.#rest ?? record;
    this.#rest = {
      ...record,
      requestId: null,
      target: null,
      caseIds: [],
      address: address === record.address ? address : null,
      operation: operation === record.operation ? operation : '(several)',
      count: this.#seen - mostInWindow,
    };
  }

  async endWindow(): Promise<void> {
    const rest = this.#rest;
    clearTimeout(this.#window);
    [this.#window, this.#seen, this.#rest] = [undefined, 0, undefined];
    if (rest) await this.#publish({ ...rest, id: newId() });
  }
}
