import { setTimeout } from 'node:timers/promises';
import { Database } from '../../store/database/database.js';
import { postgresDriver } from '../../store/database/postgres.js';

export interface QuietOutcome {
  /** Bytes of WAL since the phase began. */
  written: number;
  /** How many of them the slot still keeps PostgreSQL from deleting. */
  pinned: number;
  /** Any would spoil the proof: they move the slot on by themselves. */
  outboxRows: number;
  seconds: number;
}

const patienceMs = 90_000;

/** Has another database of the server make WAL, and waits for the namespace's slot to let go of it. */
export async function walOfOthers(db: Database, serverUrl: string, megabytes: number): Promise<QuietOutcome> {
  async function ask<Value>(sql: string, parameters?: unknown[]): Promise<Value> {
    const [row] = await db.query<{ value: Value }>(`select (${sql}) as value`, parameters);
    return (row as { value: Value }).value;
  }
  const position = () => ask<string>('pg_current_wal_lsn()::text');
  const lastSeq = () =>
    ask<number>(`coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, 'seq')), 0)::float8`, [
      `"${db.namespace}".outbox`,
    ]);

  const [seqBefore, from] = [await lastSeq(), await position()];
  await writeElsewhere(db, serverUrl, megabytes);
  const to = await position();

  const startedAt = performance.now();
  let pinned: number;
  do {
    // A slot can restart only at a list of running transactions. Unasked, PostgreSQL writes one every 15 seconds.
    await db.query('checkpoint');
    await setTimeout(1000);
    pinned = await ask(
      'select greatest($2::pg_lsn - restart_lsn, 0)::float8 from pg_replication_slots where slot_name = $1',
      [db.namespace, to],
    );
  } while (pinned > 0 && performance.now() - startedAt < patienceMs);
  return {
    written: await ask('($2::pg_lsn - $1::pg_lsn)::float8', [from, to]),
    pinned,
    outboxRows: (await lastSeq()) - seqBefore,
    seconds: (performance.now() - startedAt) / 1000,
  };
}

async function writeElsewhere(db: Database, serverUrl: string, megabytes: number): Promise<void> {
  const name = `${db.namespace}_neighbour`;
  const url = Object.assign(new URL(serverUrl), { pathname: name });
  await db.query(`create database ${name}`);
  const neighbour = new Database(postgresDriver(url.href, 1), name);
  try {
    await neighbour.query(
      `create table filler as select repeat('x', 1024) from generate_series(1, ${megabytes * 1024})`,
    );
  } finally {
    await neighbour.close();
    await db.query(`drop database ${name} with (force)`);
  }
}
