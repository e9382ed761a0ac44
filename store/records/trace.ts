import { caseIsGone } from '../archiving/refusals.js';
import type { Store } from '../store.js';
import type { Page, Paging } from '../views/page.js';
import { bytesOf } from './diff.js';
import {
  type CaseHead,
  compareMarks,
  elementAt,
  type Mark,
  type Marked,
  markOf,
  nameOnOneLine,
  pageOfMarked,
  readHead,
  walkHistory,
} from './history-walk.js';
import type { TraceEntry } from './record.types.js';

/** One change can hold two whole dossiers, so a page ends by its size too. */
const pageBytes = 4 * 1024 * 1024;

/** A field changes with what is inside it, and with what it is inside. */
const concerns = (path: string, wanted: string): boolean =>
  `${path}/`.startsWith(`${wanted}/`) || wanted.startsWith(`${path}/`);

export async function readTrace(
  store: Store,
  caseId: string,
  { path = '', ...paging }: Paging & { path?: string },
): Promise<Page<TraceEntry>> {
  const found: Marked<TraceEntry>[] = [];
  let [bytes, isCutShort] = [0, false];
  for await (const each of traceOf(store, await readHead(store.db, caseId), markOf(paging.cursor))) {
    if (!concerns(each.item.path, path)) continue;
    isCutShort = found.length === paging.limit || bytes > pageBytes;
    if (isCutShort) break;
    found.push(each);
    bytes += bytesOf(each.item);
  }
  // Asked last: a case that was archived meanwhile must not seem to have a shorter trace.
  const head = await readHead(store.db, caseId);
  if (head.archivedAt) throw caseIsGone(head);
  return pageOfMarked(found, paging, isCutShort);
}

export async function* traceOf(store: Store, head: CaseHead, beyond: Mark): AsyncGenerator<Marked<TraceEntry>> {
  for await (const rows of walkHistory(store, head, 'trace', beyond[0])) {
    for (const { sequence, at, parts } of rows) {
      let index = 0;
      for (const tracing of parts) {
        const origin = {
          sequence,
          at: tracing.at === undefined ? at : new Date(tracing.at),
          actor: tracing.actor,
          elementId: tracing.elementId ?? null,
          elementName: nameOnOneLine(elementAt(store, head, tracing)?.name),
          taskId: tracing.taskId ?? null,
        };
        for (const { path, before, after } of tracing.changes) {
          const mark: Mark = [sequence, index++];
          const op = before === undefined ? 'add' : after === undefined ? 'remove' : 'replace';
          if (compareMarks(mark, beyond) > 0) yield { mark, item: { ...origin, op, path, before, after } };
        }
      }
    }
  }
}
