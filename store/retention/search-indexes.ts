import type { Database } from '../database/database.js';

// Vacuum never takes a key out of a GIN index. One on business keys, words or ids would grow with every row that its
// table has ever had.

interface SearchIndex {
  name: string;
  isValid: boolean;
}

const slackBytes = 512 * 1024;

/**
 * Builds anew each GIN index that has doubled since it was last built, if its table has lost more rows than it has.
 * Reads and writes go on. Only an owner may do this, so other indexes are left alone.
 */
export async function renewSearchIndexes(db: Database, signal: AbortSignal): Promise<void> {
  for (const { name, isValid } of await findOutgrown(db)) {
    if (signal.aborted) return;
    if (isValid) await rebuild(db, name, signal);
    else await runUntil(signal, db, `drop index concurrently if exists ${name}`);
  }
}

/** And first those that an interrupted rebuild has left. */
function findOutgrown(db: Database): Promise<SearchIndex[]> {
  return db.query(
    `select format('%I.%I', nspname, relname) as name, indisvalid as "isValid"
     from pg_index join pg_class on pg_class.oid = indexrelid
       join pg_namespace on pg_namespace.oid = relnamespace join pg_am on pg_am.oid = relam
     where nspname = $1 and amname = 'gin' and pg_has_role(relowner, 'usage') and case
       when not indisvalid then relname ~ '_cc(new|old)[0-9]*$'
       else pg_stat_get_tuples_deleted(indrelid) > pg_stat_get_live_tuples(indrelid) and pg_relation_size(indexrelid) >
         $2 + 2 * coalesce(substring(obj_description(indexrelid, 'pg_class') from '^Built with ([0-9]+) bytes')::bigint, 0)
     end
     order by indisvalid`,
    [db.namespace, slackBytes],
  );
}

async function rebuild(db: Database, name: string, signal: AbortSignal): Promise<void> {
  await runUntil(signal, db, `reindex index concurrently ${name}`);
  if (signal.aborted) return;
  const [size] = await db.query<{ bytes: string }>('select pg_relation_size($1::regclass)::text as bytes', [name]);
  await db.query(`comment on index ${name} is 'Built with ${size?.bytes} bytes'`);
}

/** Such a statement waits for every older transaction in the database, and a shutdown must not. */
async function runUntil(signal: AbortSignal, db: Database, statement: string): Promise<void> {
  const cancel = () =>
    db
      .query(`select pg_cancel_backend(pid) from pg_stat_activity where query = $1 and state = 'active'`, [statement])
      .catch(() => {});
  signal.addEventListener('abort', cancel);
  try {
    await db.query(statement);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener('abort', cancel);
  }
}
