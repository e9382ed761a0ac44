/** Counting stops here, so that a look costs the same however bad things are. */
export const countLimit = 10_000;

/** SQL for how many of `rows` there are, up to the limit. An index must lead straight to them. */
export const countOf = (rows: string): string =>
  `(select count(*)::int from (select from ${rows} limit ${countLimit}) as counted)`;

/** SQL for the seconds since a time. */
export const ageOf = (time: string): string => `extract(epoch from clock_timestamp() - ${time})::float8`;
