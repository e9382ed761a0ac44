import type { Named, Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { addCase } from '../cases/start-case.js';
import type { Cause } from '../commands.js';
import type { DeployedStart } from '../models/deployed.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { Address } from './address.js';
import type { Fate } from './message-rows.js';
import type { Candidate } from './route.js';

const startsIn = async ({ store, tx }: CaseTransaction): Promise<DeployedStart[]> =>
  (await store.catalogs.deployedIn(tx)).starts;

const waitingFor = (starts: DeployedStart[], { kind, name }: Named): DeployedStart[] =>
  starts.filter((start) => start.kind === kind && start.name === name);

/** Starts a case of each type that begins with this signal. Returns how many, unless that is what breaks the transaction. */
export async function startBySignal(
  transaction: CaseTransaction,
  signal: Cause & Spanned & { name: string; payload: Variables },
): Promise<number | 'START_FAILED'> {
  const starts = waitingFor(await startsIn(transaction), { kind: 'signal', ...signal });
  if (starts.length > 0 && transaction.blame.next()) return 'START_FAILED';
  for (const { type, startId } of starts) {
    await transaction.spans.resume('start case', { caseType: type, traceparent: signal.traceparent }, () =>
      addCase(transaction, signal, { type, startId, dossier: signal.payload }),
    );
  }
  return starts.length;
}

/**
 * Offers messages that no case waits for to the start events. A message's key becomes the business key, and while a
 * case of the type is active under it, the message stays buffered: for that case, or for the next one.
 */
export async function startByMessages(transaction: CaseTransaction, messages: Candidate[]): Promise<Fate[]> {
  if (messages.length === 0) return [];
  const starts = await startsIn(transaction);
  const starters = messages.filter((message) => waitingFor(starts, message).length > 0);
  const inUse = await keysInUse(transaction, starters);
  const freeFor = (message: Candidate) =>
    waitingFor(starts, message).filter(({ type }) => !inUse.has(`${type} ${message.key}`));
  const able = starters.filter((message) => freeFor(message).length > 0);
  const firsts = new Map(able.toReversed().map((message) => [message.key, message]));
  const payloads = await payloadsOf(transaction, [...firsts.values()]);
  const startedUnder = new Map<string, CaseFile>();
  const fates: Fate[] = [];

  for (const message of messages) {
    const { id, kind, name, key, correlationKey: businessKey } = message;
    const free = freeFor(message);
    // The case that has just started comes first, once its subscriptions are known.
    const earlier = startedUnder.get(key);
    if (earlier) {
      earlier.mail.toCheck.push({ kind, name, key });
      fates.push(...postponed(message));
    } else if (free.length === 0) fates.push(...notTaken(message, waitingFor(starts, message).length > 0));
    else if (firsts.get(key) !== message) transaction.toRoute.push({ kind, name, key });
    else if (transaction.blame.next()) fates.push({ id, status: 'unmatched', reason: 'START_FAILED' });
    else {
      const files: CaseFile[] = [];
      for (const { type, startId } of free) {
        const waited = { caseType: type, messageId: id, traceparent: message.traceparent, since: message.receivedAt };
        const start = () => addCase(transaction, message, { type, startId, businessKey, dossier: payloads.get(id) });
        files.push(await transaction.spans.resume('start case', waited, start));
      }
      const [first] = files as [CaseFile];
      startedUnder.set(key, first);
      first.changes.messages.push(id);
      fates.push({ id, status: 'delivered', caseId: first.id });
    }
  }
  return fates;
}

/** However short its time to live, a message must outlast its wait for the one before it. */
export const postponed = ({ id, reason, isLastChance }: Candidate): Fate[] =>
  isLastChance ? [{ id, status: 'buffered', reason, graceMs: 60_000 }] : [];

function notTaken({ id, correlationKey, isLastChance, reason: before }: Candidate, isKeyInUse: boolean): Fate[] {
  if (correlationKey === null) return [{ id, status: 'unmatched', reason: 'NO_CORRELATION_KEY' }];
  const reason = isKeyInUse ? 'BUSINESS_KEY_IN_USE' : 'NOT_AWAITED';
  if (isLastChance) return [{ id, status: 'unmatched', reason }];
  return reason === before ? [] : [{ id, status: 'buffered', reason }];
}

/** Where messages may lie that could not start a case while this one, which has now ended, had their key. */
export async function addressesFreedBy(transaction: CaseTransaction, file: CaseFile): Promise<Address[]> {
  const { type, businessKey: key } = file.row;
  if (key === null) return [];
  const starts = await startsIn(transaction);
  return starts.filter((start) => start.type === type).map(({ kind, name }) => ({ kind, name, key }));
}

async function payloadsOf({ tx }: CaseTransaction, messages: Candidate[]): Promise<Map<string, Variables>> {
  if (messages.length === 0) return new Map();
  const rows = await tx.query<{ id: string; payload: Variables }>(
    'select id, payload from caseline.messages where id = any($1::uuid[])',
    [messages.map(({ id }) => id)],
  );
  return new Map(rows.map(({ id, payload }) => [id, payload]));
}

/** As "type key". For the cases that this transaction has locked or started, the table is out of date. */
async function keysInUse({ tx, files }: CaseTransaction, messages: Candidate[]): Promise<Set<string>> {
  if (messages.length === 0) return new Set();
  const stored = await tx.query<{ id: string; type: string; businessKey: string }>(
    `select id, type, business_key as "businessKey" from caseline.cases
     where business_key = any($1::text[]) and status = 'active'`,
    [messages.map(({ key }) => key)],
  );
  const inHand = [...files.values()].map(({ row }) => row).filter((row) => row.status === 'active' && row.businessKey);
  const active = [...stored.filter(({ id }) => !files.has(id)), ...inHand];
  return new Set(active.map(({ type, businessKey }) => `${type} ${businessKey}`));
}
