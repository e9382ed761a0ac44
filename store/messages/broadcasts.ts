import type { Variables } from '../../engine/index.js';
import { type CaseTransaction, changeCases } from '../cases/change-cases.js';
import { commandToSend } from '../cases/outgoing.js';
import { deliveryOf } from '../cases/triggers.js';
import type { Cause } from '../commands.js';
import type { Queries, Transaction } from '../database/database.js';
import { beforeAllIds, idAt } from '../ids.js';
import { hasArrived } from '../inbox.js';
import { hasBulkWork, longestWait, pageSizeFor } from '../pacing.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import { startBySignal } from './starts.js';

interface Broadcast extends Cause, Spanned {
  id: string;
  name: string;
  key: string | null;
  payload: Variables;
  expiresAt: Date;
  openedAt: Date;
  page: string[];
}

/** For signals with a key that several cases wait for. */
export async function openBroadcasts(tx: Transaction, signals: { id: string }[]): Promise<void> {
  if (signals.length === 0) return;
  await tx.query(
    `with opened as (update caseline.messages set status = 'broadcasting', reason = null where id = any($1::uuid[])
                     returning id, position, name)
     insert into caseline.broadcasts (id, position, name, opened_at) select *, clock_timestamp() from opened`,
    [signals.map(({ id }) => id)],
  );
}

/** The names of the signals that are being broadcast. */
export async function findBroadcasts(db: Queries): Promise<string[]> {
  const rows = await db.query<{ name: string }>('select distinct name from caseline.broadcasts');
  return rows.map(({ name }) => name);
}

const signalsInTransaction = 20;

/**
 * Sends the next page of the oldest signal of this name. A later one follows only when that has reached all its cases,
 * so they arrive in order. Page and cursor commit together: after a crash any processor goes on from there.
 */
export function advanceBroadcasts(store: Store, name: string): Promise<void> {
  return changeCases(store, [], async (transaction) => {
    for (let count = 0; count < signalsInTransaction; count++) {
      const [oldest] = await transaction.tx.query<Broadcast>(
        `select id, messages.name, correlation_key as key, payload, sent_by as actor, lane, page, traceparent,
                expires_at as "expiresAt", opened_at as "openedAt"
         from caseline.broadcasts join caseline.messages using (id)
         where id = (select id from caseline.broadcasts where name = $1 order by position limit 1)
         for update of broadcasts skip locked`,
        [name],
      );
      if (!oldest || !(await hasDrained(transaction.tx, oldest)) || !(await sendPage(transaction, oldest))) return;
    }
  });
}

/** It is also the command's id, so the inbox lets a signal reach a case only once. */
const deliveryIdOf = ({ id, openedAt }: Broadcast, caseId: string): string => idAt(openedAt, id, caseId);

async function hasDrained(tx: Transaction, broadcast: Broadcast): Promise<boolean> {
  if (broadcast.page.length === 0) return true;
  const busy = await tx.query(
    `select from caseline.broadcasts, unnest(page, $2::uuid[]) as sent (case_id, command_id)
     where id = $1 and page_sent_at > now() - interval '${longestWait}'
       and (not ${hasArrived('command_id')} or ${hasBulkWork('sent.case_id')})
     limit 1`,
    [broadcast.id, broadcast.page.map((caseId) => deliveryIdOf(broadcast, caseId))],
  );
  return busy.length === 0;
}

/** Returns whether the next signal may follow in this transaction. After a start it may not, so that a fault has one suspect. */
async function sendPage(transaction: CaseTransaction, broadcast: Broadcast): Promise<boolean> {
  const { store, tx } = transaction;
  const { id, name, key, payload, actor, expiresAt } = broadcast;
  const size = pageSizeFor(store.policy, payload);
  const page = await nextCases(tx, broadcast, size);
  const isFirst = broadcast.page.length === 0;
  // A signal for a few is ordinary work. Its records are in the outbox in order, so nobody need wait for them.
  const isForFew = isFirst && page.length < size;
  const lane = isForFew ? broadcast.lane : 'bulk';
  // No backend could show one trace of thousands of cases.
  const traceparent = isForFew ? broadcast.traceparent : undefined;
  const action = deliveryOf(
    { kind: 'signal', name, key: key ?? undefined, payload },
    key === null ? 0 : expiresAt.getTime(),
  );
  for (const caseId of page) {
    const command = { id: deliveryIdOf(broadcast, caseId), caseId, actor, lane, action, traceparent };
    transaction.outgoing.push(commandToSend(store, command, tx.now));
  }

  const started = isFirst && key === null ? await startBySignal(transaction, broadcast) : 0;
  const reached = page.length + (started === 'START_FAILED' ? 0 : started);
  const hasEnded = isForFew || page.length === 0;
  const isUnheard = isFirst && reached === 0;
  // Its cases have ceased to wait since it was routed.
  if (isUnheard && key !== null) transaction.toRoute.push({ kind: 'signal', name, key });
  const status = isUnheard ? (key === null ? 'unmatched' : 'buffered') : hasEnded ? 'delivered' : 'broadcasting';
  const reason = started === 'START_FAILED' ? started : isUnheard ? 'NOT_AWAITED' : null;
  await Promise.all([
    tx.query(
      `update caseline.messages set reached = coalesce(reached, 0) + $2, status = $3, reason = coalesce($4, reason)
       where id = $1`,
      [id, reached, status, reason],
    ),
    hasEnded
      ? tx.query('delete from caseline.broadcasts where id = $1', [id])
      : tx.query('update caseline.broadcasts set page = $2, page_sent_at = now() where id = $1', [id, page]),
  ]);
  return hasEnded && started === 0;
}

/** Those that waited when the signal came, and still do. A case that throws a signal for all has had it already. */
async function nextCases(tx: Transaction, { id, name, key, page }: Broadcast, size: number): Promise<string[]> {
  const own = (column: string, table: string) => `(select ${column} from caseline.${table} where id = $1)`;
  const concerned =
    key === null
      ? `case_id is distinct from ${own('from_case_id', 'messages')}`
      : `address = ${own('address', 'messages')}`;
  const rows = await tx.query<{ caseId: string }>(
    `select distinct case_id as "caseId" from caseline.subscriptions
     where signal = $2 and case_id > $3 and since <= ${own('opened_at', 'broadcasts')} and ${concerned}
     order by case_id limit $4`,
    [id, name, page.at(-1) ?? beforeAllIds, size],
  );
  return rows.map(({ caseId }) => caseId);
}
