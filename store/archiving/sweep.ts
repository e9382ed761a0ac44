import { lanes } from '../../schemas/topics.js';
import type { Queries } from '../database/database.js';
import { idPattern } from '../ids.js';
import type { Store } from '../store.js';

// Copies of a case's data also lie in tables that have no index by case, since every case would pay for one. A sweep
// reads each of those once for many cases. It locks no case, and each of its statements can be repeated.

export async function sweepLater(tx: Queries, caseIds: string[]): Promise<void> {
  if (caseIds.length > 0) await tx.query('insert into caseline.sweeps (case_id) select unnest($1::uuid[])', [caseIds]);
}

const casesAtOnce = 10_000;

/** Sweeps the cases that are due, or else this one. Returns whether there were any. */
export async function sweep(store: Store, caseId?: string): Promise<boolean> {
  const { db } = store;
  const orders = await db.query<{ id: string; caseId: string; isErased: boolean }>(
    `update caseline.sweeps set try_at = now() + interval '10 minutes'
     where id = any(array(select id from caseline.sweeps where case_id = $1 or $1::uuid is null and try_at <= now()
                          limit ${casesAtOnce} for update ${caseId ? '' : 'skip locked'}))
     returning id::text, case_id as "caseId",
               (select erased_at is not null from caseline.cases where cases.id = case_id) as "isErased"`,
    [caseId],
  );
  if (orders.length === 0) return false;
  const cases = {
    all: [...new Set(orders.map((order) => order.caseId))],
    erased: [...new Set(orders.flatMap((order) => (order.isErased ? order.caseId : [])))],
  };

  // Asked first, so that no message can come to rest between this and its sweep.
  const unfinished = await withMessagesUnderWay(db, cases);
  const messages = await clearMessages(db, cases);
  const letters = await findLetters(db, cases);
  await clearOutbox(store, cases, messages, letters);
  await clearLetters(db, letters);
  await clearReplies(db, cases, messages);
  await db.query(
    'update caseline.batch_items set detail = null where case_id = any($1::uuid[]) and detail is not null',
    [cases.all],
  );
  const done = orders.filter((order) => !unfinished.has(order.caseId)).map(({ id }) => id);
  await db.query('delete from caseline.sweeps where id = any($1::bigint[])', [done]);
  return true;
}

interface Cases {
  all: string[];
  erased: string[];
}

interface Message {
  id: string;
  kind: string;
  isErased: boolean;
}

const isOf = (cases: string): string => `(case_id = any(${cases}::uuid[]) or from_case_id = any(${cases}::uuid[]))`;
const isUnderWay = `status in ('buffered', 'routed', 'broadcasting')`;

/** Another case may still need what these have thrown. They are swept again later. */
async function withMessagesUnderWay(db: Queries, { all }: Cases): Promise<Set<string>> {
  const rows = await db.query<{ ids: string[] }>(
    `select array[case_id, from_case_id]::text[] as ids from caseline.messages where ${isUnderWay} and ${isOf('$1')}`,
    [all],
  );
  return new Set(rows.flatMap(({ ids }) => ids));
}

/** A message keeps its row, or its repeat could start the case anew. */
async function clearMessages(db: Queries, { all, erased }: Cases): Promise<Message[]> {
  const unlessErased = (column: string, blank = 'null') =>
    `${column} = case when ${isOf('$2')} then ${blank} else ${column} end`;
  return db.query(
    `update caseline.messages
     set payload = null, ${unlessErased('given_id')}, ${unlessErased('correlation_key')}, ${unlessErased('address')},
         ${unlessErased('name', `''`)}, ${unlessErased('sent_by', `''`)}
     where ${isOf('$1')} and not ${isUnderWay}
     returning id, kind, ${isOf('$2')} is true as "isErased"`,
    [all, erased],
  );
}

/** Those under a case's key. For an erased case also those that mention it, or answer one of its tasks. */
async function findLetters(db: Queries, { all, erased }: Cases): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `select id from caseline.dead_letters
     where key in (select convert_to(case_id, 'UTF8') from unnest($1::text[]) as case_id)
        or exists (
          select from (select unnest($2::text[])
                       union all
                       select id::text from caseline.tasks
                       where case_id = any($2::text[]::uuid[]) and spec ->> 'kind' = 'automatic') as mentioned (id)
          where position(convert_to(mentioned.id, 'UTF8') in coalesce(key, '') || coalesce(value, '')) > 0
             or strpos(headers, encode(convert_to(mentioned.id, 'UTF8'), 'base64')) > 0)`,
    [all, erased],
  );
  return rows.map(({ id }) => id);
}

/** A letter keeps its row, by which its record is passed over if that is delivered again. */
async function clearLetters(db: Queries, ids: string[]): Promise<void> {
  await db.query(
    `update caseline.dead_letters
     set key = null, value = null, headers = '{}', unreadable = null, lease_ends_at = null,
         cause = 'Its record was removed with the data of its case.',
         status = case status when 'replayed' then status else 'discarded' end
     where id = any($1::uuid[])`,
    [ids],
  );
}

/** The id is the first field of a command and of a signal. It follows five bytes that name the schema, and its length. */
const idInPayload = `encode(substring(payload from 7 for 36), 'escape')`;

/**
 * Takes only rows that nobody can miss. A command goes once it was applied or set aside. Of an erased case's events the
 * last one stays, which tells of the erasure.
 */
async function clearOutbox({ db, topology }: Store, cases: Cases, messages: Message[], letters: string[]) {
  const signals = messages.filter(({ kind, isErased }) => kind === 'signal' && isErased).map(({ id }) => id);
  await db.query(
    `with found as materialized (
       select seq, topic, key, seq < max(seq) over (partition by topic, key) as is_superseded,
              substring(${idInPayload} from '(${idPattern.source})') as record_id,
              case when $3::text[] <> '{}' then sha256(payload) end as digest
       from caseline.outbox where key = any($1::text[] || $3::text[]) or topic = $8 and ${idInPayload} = any($4::text[])
     )
     delete from caseline.outbox where seq = any(array(
       select seq from found
       where topic = any($5::text[]) and (exists (select from caseline.inbox where message_id = record_id::uuid offset 0)
               or digest in (select sha256(value) from caseline.dead_letters where id = any($3::text[]::uuid[])))
          or topic = $6 and key = any($2::text[]) and is_superseded
          or topic in ($7, $8)))`,
    [
      cases.all,
      cases.erased,
      letters,
      signals,
      lanes.map((lane) => topology.commands.lanes[lane].name),
      topology.caseEvents.name,
      topology.deadLetters.name,
      topology.signals.name,
    ],
  );
}

/** A key keeps its row, or a repeat of the request could start the case anew. */
async function clearReplies(db: Queries, { all }: Cases, messages: Message[]): Promise<void> {
  await db.query(
    `update caseline.idempotency_keys set reply = null, request_digest = null
     where subject_id = any($1::uuid[]) and request_digest is not null
       -- What was answered after a case was archived has nothing of its dossier.
       and not exists (select from caseline.cases
                       where cases.id = subject_id and erased_at is null and archived_at < idempotency_keys.created_at)`,
    [[...all, ...messages.map(({ id }) => id)]],
  );
}
