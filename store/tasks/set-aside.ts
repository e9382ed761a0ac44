import type { Lane } from '../../schemas/records.generated.js';
import type { Store } from '../store.js';
import type { TaskRef } from './claims.js';
import { awaitsFetch } from './conditions.js';

/** Sent through Kafka again, a task that was set aside would only reach the same worker. So workers look for them. */
export function findSetAside(
  { db }: Store,
  pools: string[],
  room: Map<string, number>,
): Promise<(TaskRef & { lane: Lane })[]> {
  return db.query(
    `select case_id as "caseId", id as "taskId", task_type as "taskType", lane
     from unnest($1::text[], $2::int[]) as room (task_type, free), lateral (
       select case_id, id, lane from caseline.tasks
       where (status in ('unserved', 'throttled') or ${awaitsFetch})
         and spec ->> 'taskType' = task_type and spec ->> 'pool' = any($3::text[])
       order by lane desc, id limit free -- "normal" sorts after "bulk".
     ) as found`,
    [[...room.keys()], [...room.values()], pools],
  );
}
