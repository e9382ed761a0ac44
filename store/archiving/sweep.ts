import type { Database, Queries } from '../database/database.js';
import { inSlice, slicesOf } from '../database/slices.js';
import { idPattern } from '../ids.js';
import type { Store } from '../store.js';
import { sweepOutbox } from './sweep-outbox.js';

// Copies of a case's data also lie outside its own tables. The outbox and the stored replies have no index by case,
// since every case would pay for one, so a sweep reads them once for many cases, and no request waits for it.
// It locks no case, and each of its statements can be repeated.

export async function sweepLater(tx: Queries, caseIds: string[]): Promise<void> {
  if (caseIds.length > 0) await tx.query('insert into caseline.sweeps (case_id) select unnest($1::uuid[])', [caseIds]);
}

const casesAtOnce = 10_000;
const erasedAt = '(select erased_at from caseline.cases where cases.id = case_id)';

/** Sweeps the cases that are due, the erased ones first. Returns whether there were any. */
export async function sweep(store: Store, signal: AbortSignal): Promise<boolean> {
  const { db } = store;
  const orders = await db.query<{ id: string; caseId: string; isErased: boolean }>(
    `update caseline.sweeps set try_at = now() + interval '10 minutes'
     where id = any(array(
       select id from caseline.sweeps
       where case_id = any(array(select case_id from caseline.sweeps where try_at <= now()
                                 order by ${erasedAt} nulls last limit ${casesAtOnce}))
       for update skip locked))
     returning id::text, case_id as "caseId", ${erasedAt} is not null as "isErased"`,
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
  const signals = messages.filter(({ kind, isErased }) => kind === 'signal' && isErased).map(({ id }) => id);
  const owners = { cases: cases.all, erasedCases: cases.erased, letters, signals };
  for (const caseId of await sweepOutbox(store, owners, signal)) unfinished.add(caseId);
  await clearLetters(db, letters);
  await clearReplies(db, [...cases.all, ...messages.map(({ id }) => id)], signal);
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

const anyId = idPattern.source.slice(1, -1);

/** Those under a case's key. For an erased case also those that mention it, or answer one of its tasks. */
async function findLetters(db: Queries, { all, erased }: Cases): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `with wanted (id) as (
       select unnest($2::text[])
       union all
       select id::text from caseline.tasks where case_id = any($2::text[]::uuid[]) and spec ->> 'kind' = 'automatic'
     ), mentions (letter_id, word) as (
       select id, found[1] from caseline.dead_letters,
         regexp_matches(encode(coalesce(key, '') || ' ' || coalesce(value, ''), 'escape'), '(${anyId})', 'g') as found
       union all
       select id, found[1] from caseline.dead_letters, regexp_matches(headers, ':"([^"]{48})', 'g') as found
     )
     select id from caseline.dead_letters where ${isUnderKey('$1')}
     union
     select letter_id from mentions
     where $2::text[] <> '{}'
       and word in (select id from wanted union all select encode(convert_to(id, 'UTF8'), 'base64') from wanted)`,
    [all, erased],
  );
  return rows.map(({ id }) => id);
}

/** SQL for the dead letters whose key is one of these texts, in the words of their index. */
export const isUnderKey = (keys: string): string =>
  `sha256(key) = any(array(select sha256(convert_to(each, 'UTF8')) from unnest(${keys}::text[]) as each))`;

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

/** A key keeps its row, or a repeat of the request could start the case anew. */
async function clearReplies(db: Database, subjectIds: string[], signal: AbortSignal): Promise<void> {
  for await (const slice of slicesOf(db, 'idempotency_keys', signal)) {
    await db.query(
      `update caseline.idempotency_keys set reply = null, request_digest = null
       where ${inSlice} and subject_id in (select unnest($3::uuid[])) and request_digest is not null
         -- What was answered after a case was archived has nothing of its dossier.
         and not exists (select from caseline.cases
                         where cases.id = subject_id and erased_at is null and archived_at < idempotency_keys.created_at)`,
      [...slice, subjectIds],
    );
  }
}
