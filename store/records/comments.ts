import { requireNoHold } from '../archiving/holds.js';
import { caseIsGone } from '../archiving/refusals.js';
import type { Queries } from '../database/database.js';
import { newId } from '../ids.js';
import { Refusal } from '../refusal.js';
import { onLockedCase, type Request } from '../requests.js';
import { type Caller, isAdmin } from '../rights/callers.js';
import type { Page, Paging } from '../views/page.js';
import { type Mark, markOf, pageOfMarked } from './history-walk.js';
import type { Reader } from './reader.js';
import type { Comment } from './record.types.js';

// A comment is no command, so it waits for no task, incident or pause. It takes the case's row only to be ordered, and
// so that none can slip in behind an erasure.

export interface CommentRow extends Comment {
  /** The case's last history row when it was made. */
  afterSequence: number;
  /** Counts from 1 in each case. */
  number: number;
  removedBy: string | null;
}

const columns = 'id, case_id as "caseId", author, visibility, created_at as "createdAt"';

/** The reply is kept for repeats, and would outlive a removal. So it has no text. */
export function addComment(
  author: string,
  caseId: string,
  { text, visibility = 'internal' }: Pick<Comment, 'text'> & Partial<Pick<Comment, 'visibility'>>,
): Request<Omit<Comment, 'text'>> {
  return onLockedCase(caseId, async ({ row, now }, { tx }) => {
    if (row.erasedAt) throw caseIsGone(row);
    const [added] = await tx.query<Comment>(
      `insert into caseline.comments (case_id, after_sequence, number, id, author, text, visibility, created_at)
       select $1, $2, coalesce((select number from caseline.comments where case_id = $1
                                order by after_sequence desc, number desc limit 1), 0) + 1, $3, $4, $5, $6, $7
       returning ${columns}`,
      [caseId, row.sequence, newId(), author, text, visibility, now],
    );
    return added as Comment;
  });
}

/** Its text goes. That there was a comment stays in the timeline. */
export function removeComment(
  caller: Caller,
  caseId: string,
  commentId: string,
): Request<Pick<Comment, 'id' | 'caseId'>> {
  return onLockedCase(caseId, async (_, { tx }) => {
    const [comment] = await tx.query<{ author: string }>(
      'select author from caseline.comments where case_id = $1 and id = $2',
      [caseId, commentId],
    );
    if (!comment) throw commentNotFound(commentId);
    if (comment.author !== caller.user && !isAdmin(caller)) {
      throw new Refusal('NOT_ALLOWED', `Comment ${commentId} is by ${comment.author}.`, 'Ask them, or an admin.');
    }
    await requireNoHold(tx, caseId);
    await tx.query(
      `update caseline.comments set text = '', removed_by = $3 where case_id = $1 and id = $2 and removed_by is null`,
      [caseId, commentId, caller.user],
    );
    return { id: commentId, caseId };
  });
}

export const commentNotFound = (id: string): Refusal =>
  new Refusal('COMMENT_NOT_FOUND', `This case has no comment ${id}.`, 'GET /v1/cases/:id/comments lists them.');

export async function listComments(
  db: Queries,
  caseId: string,
  reader: Reader,
  paging: Paging,
): Promise<Page<Comment>> {
  const rows = await commentsAfter(db, caseId, reader, markOf(paging.cursor), paging.limit + 1, false);
  const found = rows.map(({ afterSequence, number, removedBy: _, ...item }) => ({
    mark: [afterSequence, number] as Mark,
    item,
  }));
  return pageOfMarked(found, paging);
}

/** Those that the reader may see, oldest first. */
export function commentsAfter(
  db: Queries,
  caseId: string,
  { isStaff }: Reader,
  [sequence, number]: Mark,
  limit: number,
  withRemoved = isStaff,
): Promise<CommentRow[]> {
  return db.query(
    `select ${columns}, text, after_sequence as "afterSequence", number, removed_by as "removedBy" from caseline.comments
     where case_id = $1 and (after_sequence, number) > ($2::int, $3::bigint)
       and ($4 or visibility = 'public') and ($5 or removed_by is null)
     order by after_sequence, number limit $6`,
    [caseId, sequence, number, isStaff, withRemoved, limit],
  );
}
