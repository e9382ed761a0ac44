import type { Topology } from '../../schemas/topics.js';
import type { Database, Queries } from '../database/database.js';
import { relayInForce } from '../relay/state.js';
import { type Migration, migrations } from './statements.js';

/** Runs `work` while no other process sets this namespace up. The lock ends with the session, even after a kill. */
export function whileSoleSetup<Result>(db: Database, work: (session: Queries) => Promise<Result>): Promise<Result> {
  const lock = [`caseline setup ${db.namespace}`];
  return db.session(async (session) => {
    await session.query('select pg_advisory_lock(hashtextextended($1, 0))', lock);
    try {
      return await work(session);
    } finally {
      await session.query('select pg_advisory_unlock(hashtextextended($1, 0))', lock);
    }
  });
}

/** What `caseline setup` still has to do before this release can run on the namespace. */
export async function missingSetup(db: Database, topology: Topology): Promise<string | undefined> {
  const migration = await missingMigration(db, migrations);
  if (migration) return migration;
  if (!(await relayInForce(db))) return 'it has no relay';
  const topic = await firstMissing(db, 'topics', topology.topics);
  return topic && `topic ${topic} is missing`;
}

export async function topicsSetUp(db: Queries): Promise<string[]> {
  return (await db.query<{ name: string }>('select name from caseline.topics order by name')).map(({ name }) => name);
}

export async function missingMigration(db: Database, wanted: readonly Migration[]): Promise<string | undefined> {
  const [schema] = await db.query<{ found: boolean }>('select to_regclass($1) is not null as found', [
    `"${db.namespace}".migrations`,
  ]);
  if (!schema?.found) return 'its tables are missing';
  const migration = await firstMissing(db, 'migrations', wanted);
  return migration && `migration ${migration} is not applied`;
}

async function firstMissing(
  db: Queries,
  table: string,
  wanted: readonly { name: string }[],
): Promise<string | undefined> {
  const present = await db.query<{ name: string }>(`select name from caseline.${table}`);
  return wanted.find(({ name }) => !present.some((row) => row.name === name))?.name;
}
