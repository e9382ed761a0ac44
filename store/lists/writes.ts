import type { Queries } from '../database/database.js';
import { hasArrived } from '../inbox.js';
import type { Stamp } from './listing.js';

/**
 * Something that a caller has done to a case: at once, by a queued command, or by a message. It has no sequence number,
 * which a queued one does not have yet. The case's number is read once it has been applied.
 */
export interface Write {
  caseId?: string;
  commandId?: string;
  messageId?: string;
}

/** `pending` while it is on its way to its case. Null if it has reached none. */
export async function stampsAfter(db: Queries, writes: Write[]): Promise<(Stamp | 'pending' | null)[]> {
  const rows = await db.query<Omit<Stamp, 'id'> & { id: string | null; isPending: boolean }>(
    `select cases.id, (select value::float8 from caseline.epoch) as epoch, cases.sequence,
            command_id is not null and not ${hasArrived('command_id')}
              or (messages.status = 'routed' and messages.reason is null) is true as "isPending"
     from unnest($1::uuid[], $2::uuid[], $3::uuid[]) with ordinality as write (case_id, command_id, message_id, position)
     left join caseline.messages on messages.id = write.message_id
     left join caseline.cases on cases.id = coalesce(write.case_id, messages.case_id)
     order by write.position`,
    (['caseId', 'commandId', 'messageId'] as const).map((field) => writes.map((write) => write[field] ?? null)),
  );
  return rows.map(({ isPending, id, ...stamp }) => (isPending ? 'pending' : id === null ? null : { id, ...stamp }));
}

/** A case that has not moved since the epoch was raised keeps its old one. A higher number of an old epoch was undone. */
export async function areListed(lists: Queries, stamps: Stamp[]): Promise<boolean[]> {
  const rows = await lists.query<{ isListed: boolean }>(
    `select exists (
       select from caseline.listed_cases as listed where listed.id = wanted.id
         and (listed.sequence = wanted.sequence or listed.sequence > wanted.sequence and listed.epoch >= wanted.epoch)
     ) as "isListed"
     from unnest($1::uuid[], $2::bigint[], $3::int[]) with ordinality as wanted (id, epoch, sequence, position)
     order by position`,
    (['id', 'epoch', 'sequence'] as const).map((field) => stamps.map((stamp) => stamp[field])),
  );
  return rows.map(({ isListed }) => isListed);
}
