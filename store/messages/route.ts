import { addUnder } from '../../engine/groups.js';
import type { TokenId } from '../../engine/index.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import type { Cause } from '../commands.js';
import type { Transaction } from '../database/database.js';
import type { Spanned } from '../telemetry/traceparent.js';
import { type Address, addressIdOf } from './address.js';
import { openBroadcasts } from './broadcasts.js';
import { type Fate, saveFates } from './message-rows.js';
import { postponed, startByMessages } from './starts.js';

/** A buffered message, without its payload. */
export interface Candidate extends Address, Cause, Spanned {
  id: string;
  addressId: string;
  correlationKey: string | null;
  reason: string;
  receivedAt: Date;
  /** Its time to live ends with this transaction. */
  isLastChance: boolean;
  /** An earlier one at its address is with a case, which has yet to take it or pass it on. */
  isBehindOne: boolean;
}

interface Subscriber {
  addressId: string;
  caseId: string;
  tokenId: TokenId;
  repeats: boolean;
  /** It waits for a signal, and so does another case with its key. */
  hasCompany: boolean;
}

export type Routed = Candidate & { caseId: string };

/**
 * Gives the oldest buffered messages at these addresses to the oldest subscriptions, else to start events. Their keys
 * must be locked. Name an address once for each message or subscription that it has gained: no more than that many
 * pairs can be new, so a long buffer or a crowd of subscribers costs nothing.
 */
export async function route(
  transaction: CaseTransaction,
  addresses: Address[],
  { mayStart }: { mayStart: boolean },
): Promise<Routed[]> {
  const { tx } = transaction;
  const [candidates, subscribers] = await readPairs(tx, addresses);
  const routed: Routed[] = [];
  const fates: Fate[] = [];
  const forMany: Candidate[] = [];
  const unwanted: Candidate[] = [];
  for (const message of candidates) {
    const waiting = subscribers.get(message.addressId) ?? [];
    const [first] = waiting;
    if (!first) {
      // To start a case would be to overtake. The address is looked at again when the earlier message has been dealt with.
      if (!mayStart || message.isBehindOne || subscribers.has(message.addressId)) fates.push(...postponed(message));
      else unwanted.push(message);
    } else if (first.hasCompany) forMany.push(message);
    else {
      if (!first.repeats) waiting.shift();
      routed.push({ ...message, caseId: first.caseId });
      fates.push({ id: message.id, status: 'routed', caseId: first.caseId, tokenId: first.tokenId });
    }
  }
  fates.push(...(await startByMessages(transaction, unwanted)));
  await Promise.all([saveFates(tx, fates), openBroadcasts(tx, forMany)]);
  return routed;
}

/** Asks in an index's order. For `exists`, PostgreSQL reads the whole table once a single key has most of its rows. */
const anyOf = (rows: string, order: string): string =>
  `((select true from ${rows} order by ${order} limit 1) is not null)`;

async function readPairs(tx: Transaction, addresses: Address[]): Promise<[Candidate[], Map<string, Subscriber[]>]> {
  const stirred = new Map<string, Address & { addressId: string; times: number }>();
  for (const { kind, name, key } of addresses) {
    const addressId = addressIdOf({ kind, name, key });
    stirred.set(addressId, { addressId, kind, name, key, times: (stirred.get(addressId)?.times ?? 0) + 1 });
  }
  const from = 'jsonb_to_recordset($1::jsonb) as stirred ("addressId" uuid, kind text, name text, key text, times int)';
  const buffered = `caseline.messages where address = "addressId" and status = 'buffered' and expires_at >= now()`;
  const others = 'caseline.subscriptions where address = "addressId" and case_id <> oldest.case_id';
  const routedToIt = `caseline.messages where status = 'routed' and case_id = own.case_id and correlation_key = key
                                           and token_id = own.token_id`;
  const parameters = [JSON.stringify([...stirred.values()])];

  const [candidates, subscribers] = await Promise.all([
    tx.query<Candidate>(
      `select "addressId", kind, name, key, id, correlation_key as "correlationKey", sent_by as actor, lane, reason,
              traceparent, received_at as "receivedAt", expires_at = now() as "isLastChance",
              ${anyOf(`caseline.messages where address = "addressId" and status = 'routed'`, 'position')} as "isBehindOne"
       from ${from}, lateral (
         select id, position, correlation_key, sent_by, lane, reason, traceparent, received_at, expires_at
         from ${buffered} order by position limit times
         for update -- An operator may be discarding it.
       ) as oldest
       order by position`,
      parameters,
    ),
    tx.query<Subscriber>(
      `select "addressId", case_id as "caseId", token_id as "tokenId", repeats,
              kind = 'signal' and ${anyOf(others, 'since')} as "hasCompany"
       from ${from}, lateral (
         select case_id, token_id, repeats, since from caseline.subscriptions as own
         where address = "addressId" and ${anyOf(buffered, 'position')}
           and (repeats or not ${anyOf(routedToIt, 'position')})
         order by since, case_id, token_id limit times
       ) as oldest
       order by since, case_id, token_id`,
      parameters,
    ),
  ]);
  const byAddress = new Map<string, Subscriber[]>();
  for (const each of subscribers) addUnder(byAddress, each.addressId, each);
  return [candidates, byAddress];
}
