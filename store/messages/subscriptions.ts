import { type Named, type ProcessState, subscriptionsOf, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Transaction } from '../database/database.js';
import { type Address, addressIdOf } from './address.js';

interface SubscriptionRow extends Named {
  caseId: string;
  tokenId: TokenId;
  repeats: boolean;
}

export interface SubscriptionChanges {
  gained: SubscriptionRow[];
  lost: SubscriptionRow[];
}

function rowsOf(caseId: string, process: ProcessState | undefined): Map<TokenId, SubscriptionRow> {
  const rows = new Map<TokenId, SubscriptionRow>();
  for (const { tokenId, trigger, repeats = false } of process ? subscriptionsOf({ process }) : []) {
    if (trigger.kind !== 'timer') rows.set(tokenId, { caseId, tokenId, repeats, ...trigger });
  }
  return rows;
}

/** What the case has begun and ceased to wait for since this was last asked. */
export function takeSubscriptionChanges({ id, row: { process }, mail }: CaseFile): SubscriptionChanges {
  if (mail.subscribedIn === process) return { gained: [], lost: [] };
  const [before, after] = [rowsOf(id, mail.subscribedIn), rowsOf(id, process)];
  mail.subscribedIn = process;
  return {
    gained: [...after.values()].filter(({ tokenId }) => !before.has(tokenId)),
    lost: [...before.values()].filter(({ tokenId }) => !after.has(tokenId)),
  };
}

/** The other addresses at which the case waits under the keys of these. */
export function awaitedBeside({ row }: CaseFile, addresses: Address[]): Address[] {
  if (addresses.length === 0) return [];
  const keys = new Set(addresses.map(({ key }) => key));
  const known = new Set(addresses.map(addressIdOf));
  return subscriptionsOf(row).flatMap(({ trigger }) => {
    if (trigger.kind === 'timer' || trigger.key === undefined || !keys.has(trigger.key)) return [];
    const address = { ...trigger, key: trigger.key };
    const id = addressIdOf(address);
    if (known.has(id)) return [];
    known.add(id);
    return address;
  });
}

export async function saveSubscriptions(tx: Transaction, changes: SubscriptionChanges[]): Promise<void> {
  const lost = changes.flatMap((each) => each.lost).map(({ caseId, tokenId }) => ({ caseId, tokenId }));
  const gained = changes
    .flatMap((each) => each.gained)
    .map(({ kind, name, key, ...row }) => ({
      ...row,
      address: key === undefined ? null : addressIdOf({ kind, name, key }),
      signal: kind === 'signal' ? name : null,
    }));
  if (gained.length + lost.length === 0) return;
  await tx.query(
    `with lost as (
       delete from caseline.subscriptions using jsonb_to_recordset($2::jsonb) as lost ("caseId" uuid, "tokenId" int)
       where (case_id, token_id) = ("caseId", "tokenId") returning case_id as "caseId", signal, since
     )
     insert into caseline.subscriptions (case_id, token_id, address, signal, repeats, since)
     select "caseId", "tokenId", address, signal, repeats, coalesce(since, now())
     from jsonb_to_recordset($1::jsonb) as gained ("caseId" uuid, "tokenId" int, address uuid, signal text, repeats boolean)
     -- A case that at once waits for a signal again has never stopped waiting, and a broadcast must not pass it over.
     left join (select "caseId", signal, min(since) as since from lost group by 1, 2) as before using ("caseId", signal)`,
    [JSON.stringify(gained), JSON.stringify(lost)],
  );
}
