// What can befall one namespace without harming the others on the stack.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { requirePrerequisites } from '../../../cli/stack/prerequisites.js';
import { slotOf } from '../../../store/relay/state.js';
import { withAdmin } from '../../support/topics.js';
import { until } from '../../support/until.js';

export async function recover(ns, ...flags: string[]) {
  const { code, stdout, output } = await ns.cli(['recover', '--json', ...flags]);
  expect(code, output).toBe(0);
  const report = JSON.parse(stdout);
  return { ...report, kinds: report.findings.map(({ kind }) => kind) };
}

export async function expectNothingAmiss(ns) {
  await until(
    () => ns.cli(['verify', '--at-rest']),
    ({ code }) => code === 0,
  );
  expect([await ns.count('caseline.incidents'), await ns.count('caseline.dead_letters')]).toEqual([0, 0]);
}

/** Debezium may win the race for it. */
export function dropSlot({ db, name }) {
  const slot = 'pg_replication_slots where slot_name = $1';
  return until(async () => {
    await db.query(`select pg_terminate_backend(active_pid, 1000) from ${slot}`, [name]);
    return db.query(`select pg_drop_replication_slot(slot_name) from ${slot}`, [name]).catch(() => false);
  });
}

/** As when Connect is down for longer than `max_slot_wal_keep_size` allows. Only for a server of the test's own. */
export async function invalidateSlot({ db, name }) {
  const run = async (...statements: string[]) => {
    for (const statement of statements) await db.query(statement);
  };
  await run('alter system set max_slot_wal_keep_size = 0', 'select pg_reload_conf()');
  await until(async () => {
    await run('select txid_current()', 'select pg_switch_wal()', 'checkpoint');
    return (await slotOf(db, name)).state === 'lost';
  });
  await run('alter system reset max_slot_wal_keep_size', 'select pg_reload_conf()');
}

/** Kafka forgets the groups' offsets along with them. */
export function deleteTopics({ kafka }, isDoomed: (topic: string) => boolean) {
  return withAdmin(kafka, async (admin) => {
    await admin.deleteTopics({ topics: (await admin.listTopics()).filter(isDoomed) });
    await until(async () => !(await admin.listTopics()).some(isDoomed));
  });
}

/** Returns what restores it. The lists are not in it, so they stay ahead. */
export async function takeDump({ env, name }) {
  const { postgresBin } = await requirePrerequisites();
  const run = (program: string, args: string[], input?: string) =>
    execFileSync(join(postgresBin, program), [...args, env.CASELINE_DATABASE_URL], { input, maxBuffer: 2 ** 28 });
  const dump = run('pg_dump', ['--schema', name]);
  const script = `set client_min_messages = error; drop schema ${name} cascade;\n${dump}`;
  return () => run('psql', ['-Xq1', '-v', 'ON_ERROR_STOP=1', '-f', '-'], script);
}

/** Stands before the shared registry. After `lose`, its subjects are unknown until registered, and then have other ids. */
export async function losableRegistry(url: string) {
  let shift = 0;
  let known: Set<string> | undefined;
  const server = createServer(async (request, response) => {
    const { method, url: path } = request;
    const [, subject, isVersions] = /^\/subjects\/([^/?]+)(\/versions$)?/.exec(path) ?? [];
    const id = Number(/^\/schemas\/ids\/(\d+)/.exec(path)?.[1]);
    if (isVersions && method === 'POST') known?.add(subject);
    response.setHeader('content-type', 'application/json');
    if (id <= shift || (subject && known?.has(subject) === false)) {
      return void response.writeHead(404).end('{"error_code":40401,"message":"Not found"}');
    }
    const body = (await text(request)) || undefined;
    const headers = { 'content-type': 'application/json' };
    const answer = await fetch(url + (id ? `/schemas/ids/${id - shift}` : path), { method, body, headers });
    const json = await answer.json();
    if (json.id) json.id += shift;
    response.writeHead(answer.status).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    lose() {
      shift += 100_000;
      known = new Set();
    },
    close: () => void server.close().closeAllConnections(),
  };
}
