import type { Database } from '../database/database.js';

export interface TableSize {
  table: string;
  /** With its indexes and partitions. */
  bytes: number;
  estimatedRows: number;
}

/** From the catalog and the statistics, so no row is read. A crash empties the statistics, but not the catalog's estimate. */
export function tableSizes(db: Database): Promise<TableSize[]> {
  return db.query(
    `select root.relname::text as "table", coalesce(sum(pg_total_relation_size(part.oid)), 0)::float8 as bytes,
            sum(case when coalesce(pg_stat_get_last_autoanalyze_time(part.oid), pg_stat_get_last_analyze_time(part.oid)) is null
                     then greatest(part.reltuples, pg_stat_get_live_tuples(part.oid))
                     else pg_stat_get_live_tuples(part.oid) end)::float8 as "estimatedRows"
     from pg_class as part join pg_class as root on root.oid = coalesce(pg_partition_root(part.oid), part.oid)
     where part.relnamespace = to_regnamespace(quote_ident($1)) and part.relkind = 'r'
     group by 1 order by 1`,
    [db.namespace],
  );
}
