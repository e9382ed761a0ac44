import { DAY_MS } from '../../engine/time/duration.js';
import { pruneSeen } from '../inbound/seen.js';
import type { Store } from '../store.js';
import { pruneAudit } from './audit.js';
import { deleteCases } from './cases.js';
import { pruneBatches, pruneKeys, pruneLetters, pruneMessages, prunePauses } from './finished.js';
import { pruneInbox } from './inbox-spans.js';
import { pruneOutbox } from './outbox.js';

/** One way through a table. It yields after each small batch, so that its caller can rest, or see to the others. */
export type Pass = AsyncGenerator<void, void>;

export interface Pruner {
  name: string;
  everyMs: number;
  begin(signal: AbortSignal): Pass;
}

const rowsAtOnce = 5000;

/** Twenty times in a row's life, so that a table has about a twentieth more than it must. */
export const rhythmOf = (keptMs: number, atLeastEveryMs: number): number => Math.min(keptMs / 20, atLeastEveryMs);

/** For every table that would otherwise grow with the work. `windowMs` is the longest window of any inbound binding. */
export function prunersOf(store: Store, windowMs: number): Pruner[] {
  const { db, policy } = store;
  const { outboxMs, inboxMs, requestMs, archivedMs } = policy.retention;
  const { auditDays } = policy;
  /** It finds its rows by an index, so it costs nothing to look. */
  const seeking = (name: string, keptMs: number, begin: Pruner['begin']): Pruner => {
    return { name, everyMs: rhythmOf(keptMs, 60_000), begin };
  };
  /** It reads its whole table, which spares each new row an index. */
  const scanning = (name: string, begin: Pruner['begin']): Pruner => {
    return { name, everyMs: rhythmOf(requestMs, DAY_MS), begin };
  };

  const pruners = [
    seeking('outbox', outboxMs, () => pruneOutbox(db, outboxMs)),
    seeking('inbox', inboxMs, () => pruneInbox(store)),
    seeking('inbound_seen', Number.POSITIVE_INFINITY, () => inPages((limit) => pruneSeen(db, limit))),
    scanning('idempotency_keys', (signal) => pruneKeys(db, requestMs, signal)),
    scanning('messages', (signal) => pruneMessages(db, requestMs, signal)),
    scanning('dead_letters', (signal) => pruneLetters(store, Math.max(requestMs, windowMs), signal)),
    scanning('batches', () => pruneBatches(db, requestMs)),
    scanning('pauses', (signal) => prunePauses(db, requestMs, signal)),
  ];
  if (auditDays !== undefined) {
    const auditMs = auditDays * DAY_MS;
    pruners.push({ name: 'audit_log', everyMs: rhythmOf(auditMs, DAY_MS / 24), begin: () => pruneAudit(db, auditMs) });
  }
  if (archivedMs !== undefined) pruners.push(seeking('cases', archivedMs, () => deleteCases(store, archivedMs)));
  return pruners;
}

async function* inPages(prune: (limit: number) => Promise<number>): Pass {
  while ((await prune(rowsAtOnce)) === rowsAtOnce) yield;
}
