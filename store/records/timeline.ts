import type { HistoryStep } from '../cases/history.js';
import { automaticUser } from '../commands.js';
import type { Queries } from '../database/database.js';
import type { Store } from '../store.js';
import { decisionNames } from '../views/decisions.js';
import type { Page, Paging } from '../views/page.js';
import { type CommentRow, commentsAfter } from './comments.js';
import {
  type CaseHead,
  compareMarks,
  elementAt,
  type Mark,
  type Marked,
  markOf,
  nameOnOneLine,
  pageOfMarked,
  walkHistory,
} from './history-walk.js';
import type { Reader } from './reader.js';
import type { TimelineEntry } from './record.types.js';
import { isPublic, ownDoings, tellers } from './wording.js';

/** A comment comes after all the steps of the history row that was the case's last when it was made. */
const beyondSteps = 1000;

/** The history in words, with the comments in their places. Oldest first. */
export async function readTimeline(
  store: Store,
  head: CaseHead,
  reader: Reader,
  paging: Paging,
): Promise<Page<TimelineEntry>> {
  const beyond = markOf(paging.cursor);
  const wanted = paging.limit + 1;
  // Comments first: the steps before each of them are then sure to be found.
  const comments = await commentsAfter(store.db, head.id, reader, [beyond[0], beyond[1] - beyondSteps], wanted);
  const found = comments.map(entryOfComment);
  let told = 0;
  for await (const entry of stepsInWords(store, head, reader, beyond)) {
    found.push(entry);
    if (++told === wanted) break;
  }
  found.sort((one, other) => compareMarks(one.mark, other.mark));
  return pageOfMarked(found, paging);
}

async function* stepsInWords(
  store: Store,
  head: CaseHead,
  reader: Reader,
  beyond: Mark,
): AsyncGenerator<Marked<TimelineEntry>> {
  for await (const rows of walkHistory(store, head, 'steps', beyond[0])) {
    const taskIds = rows.flatMap(({ parts }) => parts.flatMap(({ taskId }) => taskId ?? []));
    const userTasks = await userTaskNames(store.db, taskIds);
    const decisionNameOf = await decisionNames(
      store.db,
      rows.flatMap(({ parts }) => parts),
    );
    for (const { sequence, at, parts } of rows) {
      for (const [index, step] of parts.entries()) {
        const mark: Mark = [sequence, index];
        const seesAll = maySeeAllOf(reader, step);
        if (compareMarks(mark, beyond) <= 0 || !(seesAll || isPublic(step))) continue;
        const { type, elementId = null, taskId = null } = step;
        const elementName = nameOnOneLine(userTasks.get(taskId) ?? elementAt(store, head, step)?.name);
        const actor = seesAll ? step.actor : null;
        const text = tellers[type]?.({
          step,
          name: `"${elementName ?? elementId}"`,
          hasName: elementName !== null,
          by: actor === null || actor === automaticUser ? '' : ` by ${actor}`,
          isUserTask: userTasks.has(taskId),
          decision: `"${decisionNameOf(step) ?? step.decisionId}"`,
        });
        if (text === undefined) continue;
        const visibility = isPublic(step) ? 'public' : 'internal';
        // An element's name can give away what its public line was worded to keep back.
        const place = seesAll ? { elementId, elementName, taskId } : nowhere;
        yield { mark, item: { at: new Date(step.at ?? at), type, actor, text, visibility, ...place, commentId: null } };
      }
    }
  }
}

const nowhere = { elementId: null, elementName: null, taskId: null };

/** The actor of any other step only set it off: what a model says after an applicant's task is not their word. */
const maySeeAllOf = ({ isStaff, user }: Reader, step: HistoryStep): boolean =>
  isStaff || (step.actor === user && ownDoings.includes(step.type));

/** A task's own name has its expressions evaluated. */
async function userTaskNames(db: Queries, taskIds: string[]): Promise<Map<string | null, string | null>> {
  const rows = await db.query<{ id: string; name: string | null }>(
    `select id, name from caseline.tasks where id = any($1::uuid[]) and spec ->> 'kind' = 'user'`,
    [[...new Set(taskIds)]],
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}

function entryOfComment(row: CommentRow): Marked<TimelineEntry> {
  const { id: commentId, author: actor, createdAt: at, removedBy } = row;
  const said: Pick<TimelineEntry, 'type' | 'text' | 'visibility'> =
    removedBy === null
      ? { type: 'Commented', text: row.text, visibility: row.visibility }
      : { type: 'CommentRemoved', text: `A comment by ${actor} was removed by ${removedBy}.`, visibility: 'internal' };
  return { mark: [row.afterSequence, beyondSteps + row.number], item: { at, actor, ...said, ...nowhere, commentId } };
}
