import { externalPool } from '../../schemas/topics.js';

// PostgreSQL uses a partial index only for a query that implies its condition, so these are as the indexes on tasks have them.

export const inBacklog = `status in ('throttled', 'completing') or status = 'open' and spec ->> 'kind' = 'automatic'`;

export const awaitsFetch = `status = 'open' and spec ->> 'pool' = '${externalPool}'`;
