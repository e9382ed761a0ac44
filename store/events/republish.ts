import { addToOutbox, type Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { liveTasksOf } from '../tasks/task-rows.js';
import { caseEventOf } from './case-events.js';
import { currentEpoch } from './epoch.js';
import { readEntries, type Unread } from './history-pages.js';

/**
 * Puts the next page of the history in the outbox. The cases cannot change meanwhile, so on the topic a case's last
 * republished record is followed by the live one with the next number. A consumer then never has to hold one back.
 */
export function republishPage(store: Store, unread: Unread): Promise<{ sent: Outgoing[]; rest?: Unread }> {
  const ids = unread.caseIds;
  return store.db.transaction(async (tx) => {
    const [locked, epoch, tasks, { entries, rest }] = await Promise.all([
      tx.query<{ id: string; sequence: number }>(
        'select id, sequence from caseline.cases where id = any($1::uuid[]) order by id for share',
        [ids],
      ),
      currentEpoch(tx),
      liveTasksOf(tx, ids),
      readEntries(tx, store.models, unread),
    ]);
    const latest = new Map(locked.map(({ id, sequence }) => [id, sequence]));
    const sent = entries.map((entry) => {
      const { id } = entry.row;
      const own = entry.sequence === latest.get(id) ? tasks.filter(({ caseId }) => caseId === id) : undefined;
      return caseEventOf(store, { ...entry, tasks: own }, { epoch, republished: true });
    });
    await addToOutbox(tx, sent);
    return { sent, rest };
  });
}
