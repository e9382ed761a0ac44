import type { Database } from './database.js';

/** 64 MiB, at PostgreSQL's usual block size. */
const usualBlocks = 8192;

/** The condition by which a statement reads one slice. Its first two parameters are taken. */
export const inSlice = 'ctid >= $1::tid and ctid < $2::tid';

/**
 * Cuts a table into slices by where its rows lie, to be read without an index. One statement over all of it would hold
 * a snapshot for as long, and keep vacuum from the busy tables. A row that is added or updated meanwhile may be missed.
 */
export async function* slicesOf(
  db: Database,
  table: string,
  signal: AbortSignal,
  blocksAtOnce = usualBlocks,
): AsyncGenerator<[from: string, to: string]> {
  const look = async () => {
    const [found] = await db.query<{ file: string; blocks: number }>(
      `select pg_relation_filenode($1::regclass)::text as file,
              (pg_relation_size($1::regclass) / current_setting('block_size')::int)::float8 as blocks`,
      [`"${db.namespace}".${table}`],
    );
    return found as { file: string; blocks: number };
  };
  const { file, blocks } = await look();
  for (let block = 0; block < blocks; block += blocksAtOnce) {
    signal.throwIfAborted();
    yield [`(${block},0)`, `(${block + blocksAtOnce},0)`];
  }
  // VACUUM FULL moves the rows to another file, and some of them into slices that were read already.
  if ((await look()).file !== file) yield* slicesOf(db, table, signal, blocksAtOnce);
}
