// test/stack/frozen.test.ts has the real limit. Here the clock is a fake, and the server ends an idle transaction by it.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database } from '../../store/database/database.js';
import { DatabaseUnavailable } from '../../store/database/errors.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

async function connect() {
  let [idleLimitMs, heardAt] = [Number.POSITIVE_INFINITY, performance.now()];
  return {
    release() {},
    async query(sql: string, parameters: unknown[] = []) {
      if (performance.now() - heardAt > idleLimitMs) throw new Error('Connection terminated unexpectedly');
      if (sql.includes('idle_in_transaction_session_timeout')) idleLimitMs = Number(parameters[0]);
      heardAt = performance.now();
      return { rows: [{}] };
    },
  };
}
const db = new Database({ connect, async close() {} }, 'acme');

test('a transaction with much to compute is not cut off for ever', async () => {
  const work = vi.fn(async (tx) => {
    vi.advanceTimersByTime(20_000);
    await tx.query('select');
  });

  await db.transaction(work);

  expect(work).toHaveBeenCalledTimes(2);
});

test('one whose commit may have arrived is not run again', async () => {
  const work = vi.fn(async () => void vi.advanceTimersByTime(20_000));

  await expect(db.transaction(work)).rejects.toThrow(DatabaseUnavailable);

  expect(work).toHaveBeenCalledTimes(1);
});
