import { listsSchemaOf } from '../../store/lists/setup.js';
import { model } from '../../test/engine/model-builder.js';
import type { Api } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';
import { dossier } from '../models/index.js';
import { caselineIn, emptyNamespace } from '../systems/caseline.js';
import type { Bench } from '../tools/grounds.js';
import type { Figures } from '../tools/statistics.js';
import { burst } from '../tools/throughput.js';

const waiting = model('waiting')
  .userTask('review')
  .end()
  .boundary('late', 'review', { duration: 'P30D' })
  .end('lapsed')
  .boundary('withdrawal', 'review', { message: 'withdrawn' })
  .end('withdrawn');

/** Logical decoding spills a larger transaction to disk. */
const copiesAtOnce = 10_000;

/** Two namespaces take turns at three steps: one is empty, and one has a crowd of cases that wait. */
export function measureWaitingCases(bench: Bench, crowd: number): Promise<Figures[]> {
  return bench.onGround(async (ground) => {
    const full = await emptyNamespace(ground);
    const crowded = await caselineIn(full, ground);
    await fill(full, crowded.api, crowd);
    const empty = await caselineIn(await emptyNamespace(ground), ground);
    const rateOf = async (system) => (await burst(system, system.steps, 15_000))['cases a second'];
    for (const system of [crowded, empty]) await rateOf(system);

    return bench.repeat(async () => {
      const [among, alone] = [await rateOf(crowded), await rateOf(empty)];
      return { 'Cases a second with none': alone, 'With the crowd': among, 'In %': (100 * among) / alone };
    });
  });
}

/** One case is started, and SQL copies all its rows: a user task, a timer, a subscription, history and lists. */
async function fill(ns: Namespace, api: Api, crowd: number): Promise<void> {
  await api.deploy(waiting);
  const { id } = await api.start('waiting', dossier, { businessKey: 'first' });
  const lists = `"${listsSchemaOf(ns.name)}"`;
  await until(() => ns.count(`${lists}.listed_tasks`));

  // Ids of long ago, which ascend as real ones do.
  const idOf = (kind: number) => `(lpad(to_hex(number), 12, '0') || '700${kind}8000000000000000')::uuid`;
  const [caseId, taskId] = [idOf(0), idOf(1)];
  const ownColumns = {
    'caseline.cases': { id: caseId, business_key: `'key-' || number` },
    'caseline.history': { case_id: caseId },
    'caseline.tasks': { case_id: caseId, id: taskId },
    'caseline.timers': { case_id: caseId, due_at: `due_at + number * interval '1 s'` },
    'caseline.subscriptions': { case_id: caseId, address: 'gen_random_uuid()' },
    [`${lists}.listed_cases`]: { id: caseId },
    [`${lists}.listed_tasks`]: { case_id: caseId, id: taskId },
  };
  await Promise.all(
    Object.entries(ownColumns).map(async ([table, own]) => {
      const [original] = await ns.db.query(`select * from ${table}`);
      const columns = Object.keys(original).map((column) => own[column] ?? `original."${column}"`);
      for (let done = 0; done < crowd; done += copiesAtOnce) {
        await ns.db.query(
          `insert into ${table} select ${columns}
           from ${table} as original, generate_series($2::int + 1, $3::int) as number where ${Object.keys(own)[0]} = $1`,
          [id, done, Math.min(crowd, done + copiesAtOnce)],
        );
      }
      await ns.db.query(`vacuum analyze ${table}`);
    }),
  );
  await ns.db.query('checkpoint');
}
