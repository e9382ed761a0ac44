import { expect, test } from 'vitest';
import { renewSearchIndexes } from '../../store/retention/search-indexes.js';
import { freshNamespace, serveForTest } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { until } from '../support/until.js';

const index = 'audit_log_case_ids_idx';
const neverStopped = new AbortController().signal;

/** Audit records that each name a case of their own. */
function churn({ db }, added: number, deleted: number) {
  return db.session(async ({ query }) => {
    await query(
      `insert into caseline.audit_log
       select gen_random_uuid(), now(), 'u', 'read', 'ok', array[gen_random_uuid()], '{}' from generate_series(1, $1)`,
      [added],
    );
    await query('delete from caseline.audit_log where id in (select id from caseline.audit_log limit $1)', [deleted]);
    await query('select pg_stat_force_next_flush()');
    await query('vacuum caseline.audit_log');
  });
}

const indexesOf = ({ db, name }) =>
  db.query(
    `select relname as name, relfilenode as file, pg_relation_size(oid)::int as bytes from pg_class
     where relnamespace = $1::regnamespace and relname like $2 order by 1`,
    [name, `${index}%`],
  );

describeOnStack('a search index', () => {
  test('is rebuilt once most of its rows have gone, and not again until it has doubled', async () => {
    const ns = await freshNamespace();
    await churn(ns, 60_000, 0);
    const [full] = await indexesOf(ns);
    await renewSearchIndexes(ns.db, neverStopped);
    expect(await indexesOf(ns)).toEqual([full]);

    await churn(ns, 0, 40_000);
    await serveForTest(ns, 'processor');
    await until(() => ns.count(`pg_description where objoid = $1::regclass`, [`${ns.name}.${index}`]));
    const [rebuilt] = await indexesOf(ns);
    expect(rebuilt.bytes).toBeLessThan(full.bytes / 2);
    expect(rebuilt.bytes).toBeGreaterThan(512 * 1024);

    await renewSearchIndexes(ns.db, neverStopped);
    expect(await indexesOf(ns)).toEqual([rebuilt]);
  });

  test('that waits for a long transaction holds up no shutdown, and what it leaves is cleared away', async () => {
    const ns = await freshNamespace();
    await churn(ns, 20_000, 20_000);
    await ns.db.transaction(async (tx) => {
      await tx.query('lock caseline.audit_log in row exclusive mode');
      const stopping = new AbortController();
      const renewing = renewSearchIndexes(ns.db, stopping.signal);
      await until(async () => (await indexesOf(ns)).length === 2);
      stopping.abort();
      await renewing;
    });
    expect(await indexesOf(ns)).toHaveLength(2);

    await renewSearchIndexes(ns.db, neverStopped);
    expect(await indexesOf(ns)).toEqual([{ name: index, file: expect.anything(), bytes: 16_384 }]);
  });
});
