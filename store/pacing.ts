import type { Variables } from '../engine/index.js';
import type { Policy } from './store.js';

// Both lanes share one relay. So work for many cases is sent in pages, each when the one before has drained.

const pageBytes = 4 * 1024 * 1024;

/** A pool without workers, a model that loops or a dead letter slows the pages down but does not stop them. */
export const longestWait = '1 minute';

/** Each command of a page carries this data. */
export const pageSizeFor = ({ batchPageSize }: Policy, data: Variables): number =>
  Math.min(batchPageSize, Math.ceil(pageBytes / JSON.stringify(data).length));

/**
 * SQL for whether bulk tasks of a case have yet to reach a worker, or their results the case. One that a worker has only
 * just begun counts too: if it is quick, it and those after it are still to be written.
 */
export const hasBulkWork = (caseId: string): string => `exists (
  select from (select * from caseline.tasks where case_id = ${caseId} and ended_at is null offset 0) as task
  where lane = 'bulk' and spec ->> 'kind' = 'automatic' and (task.status in ('open', 'throttled', 'completing')
    or task.status = 'started' and task.started_at > now() - interval '200 ms'))`;
