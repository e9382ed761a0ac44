import { commandTopicsOf } from '../../schemas/topics.js';
import type { Database, Transaction } from '../database/database.js';
import { type Mark, markOutbox } from '../relay/marks.js';
import type { Store } from '../store.js';
import { rhythmOf } from './pruners.js';
import { judgeLook, type Look, type Seen } from './sighting.js';
import type { Loss } from './state.js';

// The outbox's rows do not know their offsets. So a mark is set in the outbox; once the relay has reached it, each
// topic's ends are noted; and once a group has reached those, it has passed every row up to the mark.

export interface TimedMark extends Mark {
  at: string;
  covers: string;
}

/** What is known before Kafka is asked. */
export interface Watch {
  generation: number;
  nowMs: number;
  mark: TimedMark | null;
  sinceRecoveryMs: number | null;
  /** All that were ever set up, also those of a pool that this process's project does not have. */
  topics: { name: string; seen: Seen | null; isLost: boolean }[];
}

export async function readWatch(db: Database): Promise<Watch> {
  const [watch] = await db.query<Watch>(
    `select generation, mark, floor(extract(epoch from now()) * 1000)::float8 as "nowMs",
            (extract(epoch from now() - recovered_at) * 1000)::float8 as "sinceRecoveryMs",
            (select jsonb_agg(jsonb_build_object('name', name, 'seen', seen, 'isLost', loss is not null) order by name)
             from caseline.topics left join caseline.topic_watches on topic = name) as topics
     from caseline.retention`,
  );
  return watch as Watch;
}

export async function setMark(db: Database, signal: AbortSignal): Promise<void> {
  // A broadcast's commands have the time at which it began, however late they are sent.
  const [row] = await db.query<Pick<TimedMark, 'at' | 'covers'> & Pick<Watch, 'generation'>>(
    `select generation, now()::text as at, least(now(), (select min(opened_at) from caseline.broadcasts))::text as covers
     from caseline.retention`,
  );
  const { generation, ...times } = row as NonNullable<typeof row>;
  const mark = { ...times, ...(await markOutbox(db, signal)) };
  await db.query('update caseline.retention set mark = $2::jsonb where generation = $1 and mark is null', [
    generation,
    JSON.stringify(mark),
  ]);
}

/**
 * Notes what Kafka has shown, and returns the losses that are new. `relayed` is a mark that the relay had reached before
 * the looks were taken. A topic gets no new checkpoint while its last is not passed.
 */
export function noteLooks(
  { db, policy, topology }: Store,
  watch: Watch,
  looks: Map<string, Look>,
  relayed: TimedMark | undefined,
): Promise<Omit<Loss, 'noticedAt'>[]> {
  return db.transaction(async (tx) => {
    // Another process's turn, or a recovery, may have come in between.
    const [current] = await tx.query<{ checkedSeq: string }>(
      `update caseline.retention set generation = generation + 1 where generation = $1
       returning checked_seq::text as "checkedSeq"`,
      [watch.generation],
    );
    if (!current) return [];
    const emptied = relayed ? await emptiedAmong(tx, looks, current.checkedSeq, relayed) : [];
    const sound: Sound[] = [];
    const losses: Omit<Loss, 'noticedAt'>[] = [];
    for (const { name: topic, seen: last } of watch.topics) {
      const look = looks.get(topic);
      if (!look) continue;
      const verdict = judgeLook(last ?? undefined, look);
      if ('loss' in verdict) losses.push({ topic, cause: verdict.loss });
      else if (emptied.includes(topic)) losses.push({ topic, cause: 'It has never had the records that were sent.' });
      else if (look.partitions.length > 0)
        sound.push({ topic, seen: verdict.seen, firsts: look.partitions.map(({ first }) => first) });
    }
    await tx.query(
      `insert into caseline.topic_watches (topic, seen, loss, lost_at)
       select topic, seen, cause, case when cause is not null then now() end
       from jsonb_to_recordset($1::jsonb) as look (topic text, seen jsonb, cause text)
       on conflict (topic) do update set (seen, loss, lost_at) = (excluded.seen, excluded.loss, excluded.lost_at)`,
      [JSON.stringify([...sound, ...losses])],
    );
    if (relayed)
      await addCheckpoints(tx, sound, relayed, rhythmOf(policy.retention.outboxMs, Number.POSITIVE_INFINITY));
    await advanceCheckpoints(tx, sound, commandTopicsOf(topology));
    return losses;
  });
}

interface Sound {
  topic: string;
  seen: Seen;
  firsts: number[];
}

/** A topic that lost its very first records looks the same as before they came. Only the outbox can tell. */
async function emptiedAmong(
  tx: Transaction,
  looks: Map<string, Look>,
  after: string,
  { seq }: Mark,
): Promise<string[]> {
  const empty = [...looks].flatMap(([topic, { partitions }]) =>
    partitions.every(({ end }) => end === 0) ? topic : [],
  );
  const rows = await tx.query<{ topic: string }>(
    'select distinct topic from caseline.outbox where seq > $1::bigint and seq <= $2::bigint and topic = any($3::text[])',
    [after, seq, empty],
  );
  return rows.map(({ topic }) => topic);
}

async function addCheckpoints(tx: Transaction, sound: Sound[], mark: TimedMark, spacingMs: number): Promise<void> {
  await tx.query('update caseline.retention set mark = null, checked_seq = greatest(checked_seq, $1)', [mark.seq]);
  await tx.query(
    `insert into caseline.checkpoints (topic, marked_at, seq, covers, ends)
     select topic, mark.at, $3::bigint, $4::text::timestamptz, seen -> 'ends'
     from jsonb_to_recordset($1::jsonb) as look (topic text, seen jsonb), (select $2::text::timestamptz as at) as mark
     where not exists (select from caseline.checkpoints
                       where topic = look.topic and (passed_at is null or marked_at > mark.at - $5 * interval '1 ms'))`,
    [JSON.stringify(sound), mark.at, mark.seq, mark.covers, spacingMs],
  );
}

async function advanceCheckpoints(tx: Transaction, sound: Sound[], commandTopics: string[]): Promise<void> {
  const reached = (offsets: string) => `not exists (
    select from jsonb_array_elements_text(ends) with ordinality as partition (end_offset, number)
    where coalesce((${offsets} ->> (number::int - 1))::bigint, 0) < end_offset::bigint)`;
  const looks = `jsonb_to_recordset($1::jsonb) as look (topic text, seen jsonb, firsts jsonb)
                 where checkpoints.topic = look.topic`;
  const parameters = [JSON.stringify(sound)];
  await Promise.all([
    tx.query(
      `update caseline.checkpoints set passed_at = now() from ${looks} and passed_at is null and ${reached(`seen -> 'read'`)}`,
      parameters,
    ),
    tx.query(
      `update caseline.checkpoints set is_expired = true from ${looks} and not is_expired and ${reached('firsts')}`,
      parameters,
    ),
    // Of those that are done with, the last says how far. Only the inbox waits for Kafka to delete its records.
    tx.query(
      `delete from caseline.checkpoints using (
         select topic, max(marked_at) as latest from caseline.checkpoints
         where is_pruned and (is_expired or topic <> all($1::text[])) group by topic) as done
       where checkpoints.topic = done.topic and marked_at < latest`,
      [commandTopics],
    ),
  ]);
}
