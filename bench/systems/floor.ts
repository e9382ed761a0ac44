// What PostgreSQL alone takes to record a case's four events: a start and three results. No engine, HTTP or Kafka.
import { randomBytes, randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type pg from 'pg';
import { connect, emptyDatabase } from '../peers/database.js';
import type { StartSystem } from './system.js';

const [connections, batchSize, eventsPerCase] = [2, 200, 4];
const [state, message] = [randomBytes(1000), randomBytes(400)];

const tables = `
  create table inbox (message_id uuid primary key, received_at timestamptz not null default now());
  create table cases (id bigint primary key, events int not null, state bytea not null);
  create table outbox (id bigserial primary key, case_id bigint not null, topic text not null, payload bytea not null)`;

export const startFloor: StartSystem = async (ground) => {
  const { url, client, count } = await emptyDatabase('floor', ground);
  await client.query(tables);
  const idle = await Promise.all(Array.from({ length: connections }, () => connect(url.href, ground.defer)));
  const waiting: { id: number; resolve(): void; reject(error: unknown): void }[] = [];
  let lastId = 0;

  async function drain(connection: pg.Client): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, batchSize);
      const ids = batch.map(({ id }) => id);
      try {
        for (let event = 1; event <= eventsPerCase; event++) await record(connection, ids, event);
        for (const { resolve } of batch) resolve();
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
      await setImmediate(); // Lets the callers that were just answered fill the next batch.
    }
    idle.push(connection);
  }
  function runSteps(): Promise<void> {
    return new Promise((resolve, reject) => {
      waiting.push({ id: ++lastId, resolve, reject });
      const connection = idle.pop();
      if (connection) setImmediate(connection).then(drain);
    });
  }
  return {
    processes: { PostgreSQL: ground.stack.servers.postgres.pid },
    steps: { callers: connections * batchSize, drive: runSteps },
    runSteps,
    finished: () => count(`cases where events = ${eventsPerCase}`),
  };
};

/** One transaction, with one event for each of these cases. */
async function record(connection: pg.Client, ids: number[], event: number): Promise<void> {
  await connection.query('begin');
  await connection.query('insert into inbox select unnest($1::uuid[]) on conflict do nothing', [
    ids.map(() => randomUUID()),
  ]);
  if (event === 1) {
    await connection.query('insert into cases select unnest($1::bigint[]), 1, $2', [ids, state]);
  } else {
    await connection.query('select state from cases where id = any($1) order by id for update', [ids]);
    await connection.query('update cases set events = $2, state = $3 where id = any($1)', [ids, event, state]);
  }
  await connection.query(
    `insert into outbox (case_id, topic, payload)
     select id, topic, $2 from unnest($1::bigint[]) as id, unnest(array['events', 'tasks']) as topic`,
    [ids, message],
  );
  await connection.query('commit');
}
