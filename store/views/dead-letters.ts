import { isUtf8 } from 'node:buffer';
import type { Queries } from '../database/database.js';
import { type LetterStatus, type RecordRow, recordColumns, recordOf } from '../dead-letters/letters.js';
import { deadLetterNotFound } from '../refusal.js';
import type { Bytes, DeadLetterCount, DeadLetterView, DeadLetterWithRecord } from '../shapes/dead-letters.js';
import { type Page, type Paging, pageOf, type Selection } from './page.js';

export interface LetterFilter {
  group?: string;
  topic?: string;
  code?: string;
  /** Set aside at or after this time. */
  createdFrom?: string;
  /** Without it, the open ones. */
  status?: LetterStatus;
}

const columns = `id, consumer_group as "group", topic, partition, "offset"::text, code, cause, status, replays,
  created_at as "createdAt", changed_by as "changedBy", changed_at as "changedAt"`;

export function lettersMatching({ group, topic, code, createdFrom, status = 'open' }: LetterFilter): Selection {
  return {
    sql: `caseline.dead_letters
      where ($1::text is null or consumer_group = $1)
        and ($2::text is null or topic = $2)
        and ($3::text is null or code = $3)
        and ($4::timestamptz is null or created_at >= $4)
        and status = $5`,
    parameters: [group, topic, code, createdFrom && new Date(createdFrom), status],
  };
}

export async function listLetters(db: Queries, query: LetterFilter & Paging): Promise<Page<DeadLetterView>> {
  const { sql, parameters } = lettersMatching(query);
  const rows = await db.query<DeadLetterView & { cursor: string }>(
    `select ${columns}, position::text as cursor from ${sql} and position > $6 order by position limit $7`,
    [...parameters, query.cursor ?? 0, query.limit + 1],
  );
  const { items, next } = pageOf(rows, query, ({ cursor }) => cursor);
  return { items: items.map(({ cursor, ...letter }) => letter), next };
}

export function countLetters(db: Queries, filter: LetterFilter): Promise<DeadLetterCount[]> {
  const { sql, parameters } = lettersMatching(filter);
  return db.query(
    `select consumer_group as "group", topic, code, count(*)::int from ${sql} group by 1, 2, 3 order by 1, 2, 3`,
    parameters,
  );
}

export async function readLetterSummary(db: Queries, id: string): Promise<DeadLetterView> {
  const [letter] = await db.query<DeadLetterView>(`select ${columns} from caseline.dead_letters where id = $1`, [id]);
  if (!letter) throw deadLetterNotFound(id);
  return letter;
}

export async function readLetter(db: Queries, id: string): Promise<DeadLetterWithRecord> {
  const letter = await readLetterSummary(db, id);
  const [row] = await db.query<RecordRow>(`select ${recordColumns} from caseline.dead_letters where id = $1`, [id]);
  if (!row) throw deadLetterNotFound(id);
  const { timestamp, key, headers, value } = recordOf(row);
  const time = new Date(timestamp);
  return {
    ...letter,
    timestamp: Number.isNaN(time.getTime()) ? null : time,
    key: key && shown(key),
    headers: Object.fromEntries(Object.entries(headers).map(([name, bytes]) => [name, shown(bytes)])),
    value: value && shown(value),
  };
}

const shown = (bytes: Buffer): Bytes =>
  isUtf8(bytes) && !bytes.includes(0) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
