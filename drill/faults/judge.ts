import type { CheckResult, Verdict, Violation } from '../../store/verify/verdict.js';
import { verify } from '../../store/verify/verify.js';
import { TopicReader } from '../../streams/kafka/topic-reader.js';
import type { Client } from './client.js';
import { EventOrder } from './event-order.js';
import { resultOf, withChecks } from './report.js';
import type { Users } from './users.js';
import type { World } from './world.js';

/** The checker's checks, and those that need Kafka or a knowledge of the load. Everything must be at rest. */
export async function judge(world: World, users: Users, client: Client): Promise<Verdict> {
  const [verdict, ...own] = await Promise.all([
    verify(world.store, { atRest: true, acknowledged: users.journal }),
    checkCases(world, users.keys),
    checkEffects(world),
    checkEvents(world),
  ]);
  const answers = resultOf(
    {
      name: 'answers',
      promise: 'An outage is answered with 503, never 500.',
      checked: client.requests,
      unit: 'requests',
    },
    client.serverErrors.map((detail) => ({ caseId: null, detail })),
  );
  return withChecks(verdict, [...own, answers]);
}

async function checkCases({ store: { db } }: World, keys: string[]): Promise<CheckResult> {
  const violations = await db.query<Violation>(
    `select min(id::text) as "caseId",
            format('Key %s has %s cases, of which %s completed.', business_key, count(id), count(*) filter (where status = 'completed')) as detail
     from unnest($1::text[]) as business_key left join caseline.cases using (business_key)
     group by business_key having count(id) <> 1 or bool_or(status <> 'completed')
     union all select null, format('Topic %s has a dead letter: %s', topic, code) from caseline.dead_letters`,
    [keys],
  );
  const promise = 'Each start made one case, however often it was repeated, and that case completed.';
  return resultOf({ name: 'one-case-each', promise, checked: keys.length, unit: 'starts' }, violations);
}

async function checkEffects({ store: { db } }: World): Promise<CheckResult> {
  const cases = await db.query<{ caseId: string; count: number; rows: number }>(
    `select id as "caseId", (dossier ->> 'count')::int as count, count(case_id)::int as rows
     from caseline.cases left join caseline.drill_ledger on case_id = id where type = 'ledger' group by id`,
  );
  const promise = 'Two parallel tasks each add 1 to the dossier, and their callbacks each write one row.';
  return resultOf(
    { name: 'effects-once', promise, checked: cases.length, unit: 'cases' },
    cases
      .filter(({ count, rows }) => count !== 2 || rows !== 2)
      .map(({ caseId, count, rows }) => ({ caseId, detail: `It counted to ${count}, and wrote ${rows} rows.` })),
  );
}

async function checkEvents({ kafka, store: { db, codec, topology } }: World): Promise<CheckResult> {
  const order = new EventOrder();
  const reader = new TopicReader(kafka, topology.caseEvents.name);
  let checked = 0;
  try {
    await reader.open('start');
    while (!reader.hasCaughtUp) {
      for (const { value, partition, offset } of await reader.read()) {
        const event = await codec.decode('case-event', value);
        if ('fault' in event) throw new Error(`The event at ${partition}:${offset} cannot be read: ${event.fault}`);
        order.meet(event.record.caseId, event.record.sequence);
        checked++;
      }
    }
  } finally {
    await reader.close();
  }
  const cases = await db.query<{ id: string; sequence: number }>('select id, sequence from caseline.cases');
  const promise = "Every case's events are on the topic, and their first deliveries are in order.";
  return resultOf(
    { name: 'events-on-topic', promise, checked, unit: `records, ${order.repeats} of them repeats` },
    order.violations(new Map(cases.map(({ id, sequence }) => [id, sequence]))),
  );
}
