import type { CaseTransaction } from '../cases/change-cases.js';
import { commandToSend } from '../cases/outgoing.js';
import { deliveryOf } from '../cases/triggers.js';
import { idAt } from '../ids.js';
import type { Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { type Address, addressIdOf } from './address.js';
import type { Fate } from './message-rows.js';
import type { Letter } from './post.js';

/**
 * Where a letter looks for its case. One that names its case, or is a signal for all, has no need to.
 * A message without a key has an address to itself, at which only a start event can take it.
 */
export function addressOf({ kind, name, correlationKey, caseId, messageId }: Letter): Address | undefined {
  const isForAll = kind === 'signal' && correlationKey === undefined;
  return caseId !== undefined || isForAll ? undefined : { kind, name, key: correlationKey ?? messageId };
}

/** Stores the letters that are no repeats, and sends on those that name their case. */
export async function storeLetters({ store, tx, outgoing }: CaseTransaction, letters: Letter[]): Promise<void> {
  if (letters.length === 0) return;
  const rows = letters.map((letter) => {
    const address = addressOf(letter);
    const status: Fate['status'] = address ? 'buffered' : letter.caseId ? 'routed' : 'broadcasting';
    return { ...letter, status, address: address && addressIdOf(address), reason: address && 'NOT_AWAITED' };
  });
  const added = await tx.query<Fate>(
    `with added as (
       insert into caseline.messages (id, kind, name, given_id, correlation_key, address, payload, sent_by, from_case_id,
                                      lane, traceparent, case_id, status, reason, received_at, expires_at)
       select "messageId", kind, name, id, "correlationKey", address, payload, actor, "fromCaseId", lane, traceparent, "caseId",
              case when fault is null then status else 'unmatched' end,
              -- Routing looks at the head of a buffer. What keeps that waiting keeps this one waiting too.
              coalesce(fault, (select reason from caseline.messages where address = letter.address and status = 'buffered'
                               order by position limit 1), reason),
              now(), now() + "ttlMs" * interval '1 millisecond'
       from jsonb_to_recordset($1::jsonb) as letter (
         "messageId" uuid, kind text, name text, id text, "correlationKey" text, address uuid, payload jsonb, actor text,
         "fromCaseId" uuid, lane text, traceparent text, "caseId" uuid, status text, reason text, "ttlMs" bigint),
       lateral (select case when "caseId" is not null then
                  case (select cases.status = 'active' from caseline.cases where cases.id = "caseId")
                    when true then null when false then 'CASE_NOT_ACTIVE' else 'CASE_NOT_FOUND' end
                end as fault offset 0) as addressee
       on conflict (id) do nothing
       returning id, position, name, status, case_id
     ), late as (
       insert into caseline.sweeps (case_id) select case_id from added
       where status = 'unmatched' and (select archived_at from caseline.cases where cases.id = case_id) is not null
     ), opened as (
       insert into caseline.broadcasts (id, position, name, opened_at)
       select id, position, name, now() from added where status = 'broadcasting'
     )
     select id, status from added`,
    [JSON.stringify(rows)],
  );
  const unseen = new Map(added.map(({ id, status }) => [id, status]));
  for (const letter of letters) {
    const status = unseen.get(letter.messageId);
    if (!unseen.delete(letter.messageId)) continue;
    if (status === 'routed') outgoing.push(toItsCase(store, letter, tx.now));
    if (letter.kind === 'signal') outgoing.push(announcementOf(store, letter, tx.now));
  }
}

function toItsCase(store: Store, letter: Letter, now: Date): Outgoing {
  const { messageId, caseId, actor, lane, correlationKey: key, ttlMs, traceparent } = letter;
  const action = { ...deliveryOf({ ...letter, key }, now.getTime() + ttlMs), messageId };
  return commandToSend(
    store,
    { id: idAt(now, messageId), caseId: caseId as string, actor, lane, action, traceparent },
    now,
  );
}

function announcementOf({ codec, topology: { signals } }: Store, letter: Letter, now: Date): Outgoing {
  const { messageId: id, name, correlationKey = null, caseId = null, fromCaseId = null, actor } = letter;
  const record = { id, name, correlationKey, caseId, fromCaseId, actor, at: now.getTime() };
  const payload = codec.encode(signals, { ...record, payload: JSON.stringify(letter.payload) });
  return { topic: signals.name, key: name, payload, traceparent: letter.traceparent };
}
