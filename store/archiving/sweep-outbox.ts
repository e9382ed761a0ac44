import { commandTopicsOf } from '../../schemas/topics.js';
import { inSlice, slicesOf } from '../database/slices.js';
import { idInRecord } from '../ids.js';
import { hasArrived } from '../inbox.js';
import type { Store } from '../store.js';

/** By id, those whose records are to go. */
export interface Owners {
  cases: string[];
  erasedCases: string[];
  letters: string[];
  signals: string[];
}

/**
 * Takes only rows that nobody can miss. A command goes once it was applied or set aside. Of an erased case's events the
 * last one stays, which tells of the erasure. Returns the cases that have a command left.
 */
export async function sweepOutbox(store: Store, owners: Owners, signal: AbortSignal): Promise<string[]> {
  const { db, topology } = store;
  const commandTopics = commandTopicsOf(topology);
  const left = await db.query<{ key: string }>(
    `with judged as materialized (
       select seq, key, case
         when topic = $3 then seq < max(seq) over (partition by topic, key)
         when topic <> all($2::text[]) then true
         when ${hasArrived(idInRecord('payload'))} then true
         else sha256(payload) in (select sha256(value) from caseline.dead_letters where id = any($4::uuid[])) is true
       end as can_go, topic = any($2::text[]) as is_command
       from caseline.outbox where seq = any($1::bigint[])
     ), deleted as (
       delete from caseline.outbox where seq = any(array(select seq from judged where can_go))
     )
     select distinct key from judged where is_command and not can_go`,
    [await findRows(store, commandTopics, owners, signal), commandTopics, topology.caseEvents.name, owners.letters],
  );
  return left.map(({ key }) => key);
}

async function findRows(
  { db, topology: { caseEvents, deadLetters, signals } }: Store,
  commandTopics: string[],
  owners: Owners,
  signal: AbortSignal,
): Promise<string[]> {
  const found: { seq: string }[][] = [];
  for await (const slice of slicesOf(db, 'outbox', signal)) {
    const rows = await db.query<{ seq: string }>(
      `select seq::text from caseline.outbox
       where ${inSlice} and case
         when topic = any($3::text[]) then key in (select unnest($4::text[]))
         when topic = $5 then key in (select unnest($6::text[]))
         when topic = $7 then key in (select unnest($8::text[]))
         when topic = $9 then ${idInRecord('payload')} in (select unnest($10::uuid[]))
       end`,
      [
        ...slice,
        ...[commandTopics, owners.cases, caseEvents.name, owners.erasedCases],
        ...[deadLetters.name, owners.letters, signals.name, owners.signals],
      ],
    );
    found.push(rows);
  }
  return found.flat().map(({ seq }) => seq);
}
