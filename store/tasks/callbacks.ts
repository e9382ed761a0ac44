import { setTimeout } from 'node:timers/promises';
import type { Transaction } from '../database/database.js';
import { DatabaseUnavailable } from '../database/errors.js';
import type { Callback, ResultTransaction } from './callback.types.js';
import type { TaskFailure } from './task-rows.js';

/** The callback holds up other cases, whose rows its transaction has locked. */
const limitMs = 2000;

const endsTransaction = /^\s*(commit|end|abort|rollback(?!\s+to\b))\b/i;

/** Runs one task's callbacks under a savepoint: all their writes stay, or none do and the failure is returned. */
export async function runCallbacks(tx: Transaction, callbacks: Callback[]): Promise<TaskFailure | undefined> {
  const ended = new AbortController();
  const lent: ResultTransaction = {
    async query(sql, parameters) {
      if (ended.signal.aborted) throw new Error('The transaction has ended. Await every query inside the callback.');
      if (endsTransaction.test(sql)) throw new Error('A callback may not end its transaction.');
      return tx.queryVerbatim(sql, parameters);
    },
  };
  async function runEach(): Promise<void> {
    for (const callback of callbacks) await callback(lent);
  }
  async function timeOut(): Promise<void> {
    await setTimeout(limitMs, undefined, { signal: ended.signal });
    throw new Error(`It took longer than ${limitMs} ms.`);
  }

  await Promise.all([tx.query('savepoint callback'), tx.query(`set local statement_timeout = ${limitMs}`)]);
  try {
    await Promise.race([runEach(), timeOut()]).finally(() => ended.abort());
    // A deferred constraint must fail this task now, not the whole batch at its commit.
    // Then that mode is undone, for the callbacks that follow.
    await tx.query('savepoint checked');
    await Promise.all([tx.query('set constraints all immediate'), tx.query('rollback to savepoint checked')]);
    await Promise.all([tx.query('set local statement_timeout to default'), tx.query('release savepoint callback')]);
    return undefined;
  } catch (thrown) {
    // In a real outage this fails too, and the whole transaction is tried again.
    await Promise.all([tx.query('rollback to savepoint callback'), tx.query('release savepoint callback')]);
    const error = thrown instanceof DatabaseUnavailable ? thrown.cause : thrown;
    return {
      code: 'CALLBACK_FAILED',
      message: `The handler's callback failed, so its result was not stored: ${Object(error).message ?? error}`,
      fix: 'Mend the callback or its tables, then retry the incident.',
    };
  }
}
