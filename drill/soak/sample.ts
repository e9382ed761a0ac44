import type { Database } from '../../store/database/database.js';
import { listsSchemaOf } from '../../store/lists/setup.js';
import type { Cli } from '../../test/support/cli.js';
import { until } from '../../test/support/until.js';
import type { Sample, Size } from './flatness.js';

export async function takeSample(db: Database, server: Cli): Promise<Omit<Sample, 'seconds' | 'cases'>> {
  const [slot] = await db.query<Pick<Sample, 'slotLagBytes' | 'slotKeptBytes'>>(
    `select (pg_current_wal_lsn() - confirmed_flush_lsn)::float8 as "slotLagBytes",
            (pg_current_wal_lsn() - restart_lsn)::float8 as "slotKeptBytes"
     from pg_replication_slots where slot_name = $1 and restart_lsn is not null`,
    [db.namespace],
  );
  if (!slot) throw new Error('The replication slot is lost.');
  const { heapUsed, rss } = await memoryOf(server);
  return { ...slot, heapBytes: heapUsed, residentBytes: rss, tables: await sizesOf(db) };
}

/** The project's config answers. */
async function memoryOf(server: Cli): Promise<NodeJS.MemoryUsage> {
  if (!server.isRunning) throw new Error(`Caseline has ended:\n${server.output.slice(-2000)}`);
  const asked = server.stdout.length;
  server.signal('SIGUSR2');
  const answer = await until(() => /^{"memory":(.*)}\n/m.exec(server.stdout.slice(asked))?.[1]);
  return JSON.parse(answer as string);
}

/** From the catalogue, so that a table which a later version adds is judged too. */
async function sizesOf(db: Database): Promise<Record<string, Size>> {
  const tables = await db.query<{ name: string; path: string }>(
    `select case when nspname = $1 then relname else 'lists.' || relname end as name, format('%I.%I', nspname, relname) as path
     from pg_class join pg_namespace on pg_namespace.oid = relnamespace
     where nspname in ($1, $2) and relkind in ('r', 'p') and not relispartition order by 1`,
    [db.namespace, listsSchemaOf(db.namespace)],
  );
  const sizes: Record<string, Size> = {};
  for (const { name, path } of tables) {
    const [size] = await db.query<Size>(
      `select count(*)::int as rows, (select sum(pg_total_relation_size(part))::float8 from (
                select $1::regclass union select relid from pg_partition_tree($1::regclass)) as parts (part)) as bytes
       from ${path}`,
      [path],
    );
    sizes[name] = size as Size;
  }
  return sizes;
}
