import type { Named } from '../../engine/index.js';
import type { Transaction } from '../database/database.js';
import { idFrom } from '../ids.js';

/** Where a message and a subscription meet. */
export type Address = Required<Named>;

export const addressIdOf = ({ kind, name, key }: Address): string => idFrom(kind, name, key);

/** PostgreSQL has room for some thousands of locks in all. A transaction with more keys than this locks every key. */
const mostLocks = 500;

/**
 * The correlation keys that one transaction has locked. Whoever adds a message or a subscription looks for the other
 * under the key's lock, so of two that commit at the same moment, the second finds the first.
 */
export class KeyLocks {
  readonly #tx: Transaction;
  readonly #held = new Set<string>();
  #holds: 'none' | 'some' | 'all' = 'none';

  constructor(tx: Transaction) {
    this.#tx = tx;
  }

  has(key: string): boolean {
    return this.#holds === 'all' || this.#held.has(key);
  }

  /** Only the first call waits, in one order for all. A later one could deadlock, so it takes just those that are free. */
  async take(keys: string[]): Promise<void> {
    const wanted = [...new Set(keys)].filter((key) => !this.has(key));
    if (wanted.length === 0) return;
    const fits = this.#held.size + wanted.length <= mostLocks;
    if (this.#holds === 'none') await (fits ? this.#waitFor(wanted) : this.#waitForAll());
    else if (fits) await this.#try(wanted);
  }

  async #waitFor(keys: string[]): Promise<void> {
    await Promise.all([
      this.#tx.query(`select pg_advisory_xact_lock_shared(${namespaceId}, 0)`),
      this.#tx.query(
        `select pg_advisory_xact_lock(lock) from (select ${lockId} as lock from unnest($1::text[]) as key order by 1) as sorted`,
        [keys],
      ),
    ]);
    for (const key of keys) this.#held.add(key);
    this.#holds = 'some';
  }

  async #waitForAll(): Promise<void> {
    await this.#tx.query(`select pg_advisory_xact_lock(${namespaceId}, 0)`);
    this.#holds = 'all';
  }

  async #try(keys: string[]): Promise<void> {
    const taken = await this.#tx.query<{ key: string }>(
      `select key from unnest($1::text[]) as key where pg_try_advisory_xact_lock(${lockId})`,
      [keys],
    );
    for (const { key } of taken) this.#held.add(key);
  }
}

/** Advisory locks belong to the whole database, which several namespaces may share. */
const namespaceId = '(select tableoid::int from caseline.migrations limit 1)';
const lockId = `hashtextextended(key, ${namespaceId})`;
