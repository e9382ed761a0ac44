import { commandTopicsOf } from '../../schemas/topics.js';
import type { Queries } from '../database/database.js';
import { DatabaseUnavailable } from '../database/errors.js';
import { idInRecord } from '../ids.js';
import { relayInForce } from '../relay/state.js';
import type { Store } from '../store.js';
import type { Pass } from './pruners.js';

const spansInRetention = 8;
const idsAtOnce = 5000;
const lockNotAvailable = '55P03';

/** Forgets the commands that cannot come again. */
export async function* pruneInbox(store: Store): Pass {
  const { db } = store;
  const before = await forgettableBefore(store);
  if (!before) return;

  const spans = await db.query<{ name: string }>(
    'select name from caseline.inbox_spans where ends_at <= $1 order by ends_at',
    [before],
  );
  for (const { name } of spans) {
    await unlessBusy(
      db.query(`select caseline.drop_inbox_span($2, array(${lettered}))`, [commandTopicsOf(store.topology), name]),
    );
    yield;
  }
  while ((await forgetRest(store, before)) === idsAtOnce) yield;
}

/** A dead letter can be replayed at any time, and another copy of its command may have been applied. */
const lettered = `select id from (select ${idInRecord('value')} as id from caseline.dead_letters
                                  where topic = any($1::text[])) as letter where id is not null`;

/** Makes the next partition in time. They grow with the inbox, so one that cannot be pruned for long has no hundreds. */
export async function addInboxSpan(db: Queries, keptMs: number): Promise<void> {
  await unlessBusy(
    db.query(
      `select caseline.add_inbox_span(starts_at, starts_at + length)
       from (select date_trunc('milliseconds', greatest(max(ends_at), now())) as starts_at,
                    ceil(greatest($1, extract(epoch from now() - min(starts_at)) * 1000) / ${spansInRetention})
                      * interval '1 ms' as length
             from caseline.inbox_spans) as next
       where starts_at < now() + length`,
      [keptMs],
    ),
  );
}

/** A backup keeps its lock for as long as it runs. The next pass tries again. */
async function unlessBusy(change: Promise<unknown>): Promise<void> {
  await change.catch((error: unknown) => {
    if (!(error instanceof DatabaseUnavailable && error.sqlState === lockNotAvailable)) throw error;
  });
}

/**
 * The settings give only the least time. What counts is that neither the outbox nor Kafka has an older command: whatever
 * the topics' real retention is, and however long an outage has lasted.
 */
async function forgettableBefore(store: Store): Promise<Date | undefined> {
  const { db, policy } = store;
  const underWay =
    (await relayInForce(db)) === 'embedded'
      ? `select opened_at from caseline.broadcasts
         union all
         select caseline.time_of_id(${idInRecord('payload')}) from caseline.outbox where topic = any($1::text[])`
      : `select coalesce((select max(covers) from caseline.checkpoints where topic = name and is_pruned and is_expired), 'epoch')
         from unnest($1::text[]) as name`;
  // A transaction takes its time when it begins, and writes its commands later. The outbox's margin covers that too.
  const [row] = await db.query<{ before: Date }>(
    `select least(now() - $2 * interval '1 ms', min(at) - $3 * interval '1 ms') as before from (${underWay}) as oldest (at)`,
    [commandTopicsOf(store.topology), policy.retention.inboxMs, policy.retention.outboxMs],
  );
  return row && row.before.getTime() > 0 ? row.before : undefined;
}

/** The ids that came before their span, or after it had gone. Returns how many it forgot. */
async function forgetRest(store: Store, before: Date): Promise<number> {
  const [forgotten] = await store.db.query<{ count: number }>(
    `with lettered as materialized (${lettered}), forgotten as (
       delete from caseline.inbox_rest where message_id = any(array(
         select message_id from caseline.inbox_rest
         where message_id < caseline.first_id_at($2) and not exists (select from lettered where id = message_id)
         order by message_id limit ${idsAtOnce}))
       returning message_id
     ), moved as (
       update caseline.retention set inbox_horizon = latest
       from (select message_id as latest from forgotten order by message_id desc limit 1) as last
       where inbox_horizon is null or inbox_horizon < latest
     )
     select count(*)::int from forgotten`,
    [commandTopicsOf(store.topology), before],
  );
  return forgotten?.count ?? 0;
}
