import type { CaseEventRecord } from '../../schemas/records.generated.js';
import type { Queries } from '../database/database.js';
import { idPattern } from '../ids.js';

export type Witness = Pick<CaseEventRecord, 'caseId' | 'epoch' | 'sequence' | 'at'>;

/**
 * The latest of these published events that the database has never seen. An event is published only after its commit,
 * so that proves a restore. Those of earlier epochs prove one that has been dealt with.
 */
export async function latestUnknown(db: Queries, events: Witness[]): Promise<Witness | undefined> {
  const witnesses = events
    .filter(({ caseId }) => idPattern.test(caseId))
    .map(({ caseId, epoch, sequence, at }) => ({ caseId, epoch, sequence, at }));
  const [unknown] = await db.query<Witness>(
    `select event.*
     from jsonb_to_recordset($1::jsonb) as event ("caseId" uuid, epoch float8, sequence int, at float8)
     cross join caseline.epoch as present
     cross join caseline.retention
     left join caseline.cases on cases.id = event."caseId"
     left join caseline.history on history.case_id = event."caseId" and history.sequence = event.sequence
     where event.epoch > present.value or event.epoch = present.value and (
       cases.id is null and to_timestamp(event.at / 1000) > coalesce(retention.deleted_through + '1 ms', '-infinity')
       or cases.sequence < event.sequence
       -- The case has moved on since the restore, and has used the number again.
       or floor(extract(epoch from history.at) * 1000) <> event.at)
     order by event.at desc limit 1`,
    [JSON.stringify(witnesses)],
  );
  return unknown;
}
