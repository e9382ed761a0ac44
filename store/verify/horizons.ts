// What is absent was lost, unless it is old enough for retention to have removed it. Ids begin with their time.

/** Some ids have their time from a process's clock, and retention goes by the database's. */
const clockSkew = `interval '1 minute'`;

/** SQL for whether the case with this id, or with this command, may be among the deleted. */
export const mayBeDeleted = (id: string): string =>
  `(caseline.time_of_id(${id}) <= (select deleted_through from caseline.retention) + ${clockSkew}) is true`;

/** SQL for whether a message may have been pruned. An id made from its sender's own has no time, so it may be the oldest. */
export const mayBePruned = (id: string, keptMs: number): string =>
  `case when substr(${id}::text, 15, 1) = '7' then caseline.time_of_id(${id}) - ${clockSkew}
        else (select min(applied_at) from caseline.migrations) end < now() - ${keptMs} * interval '1 ms'`;
