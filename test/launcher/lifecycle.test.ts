import { fork, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type Admin, Kafka, logLevel } from 'kafkajs';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { type Stack, startStack } from '../../cli/stack/index.js';
import { canRunStack } from '../support/shared-stack.js';
import { temporaryFolder } from './fake-machine.js';

type Settings = Stack['settings'];

const WITH_DOWNLOAD = { timeout: 900_000 };
const SOON = { timeout: 15_000 };
const canRun = await canRunStack("the launcher's test on real servers");

test.skipIf(!canRun)('a stack dies with its owner, and comes back with its data', WITH_DOWNLOAD, async () => {
  // Given a stack that holds two schemas, a row and a topic
  const dataDir = temporaryFolder();
  const { owner, settings, pids } = await startInAnotherProcess(dataDir);
  await register(settings, 'First');
  const schemaId = await register(settings, 'Second');
  await query(settings, "create table kept as select 'still here' as note");
  await withKafka(settings, (admin) => admin.createTopics({ topics: [{ topic: 'kept' }], waitForLeaders: false }));
  expect(alive(pids)).toHaveLength(4);

  // When its owner is killed outright, then every server goes
  owner.kill('SIGKILL');
  await expect.poll(() => alive(pids), SOON).toEqual([]);

  // When it starts again, then all is as it was
  const stack = await startStack({ dataDir });
  onTestFinished(stack.stop);
  expect(stack.settings).toEqual(settings);
  expect(await register(settings, 'Second')).toBe(schemaId);
  expect(await withKafka(settings, (admin) => admin.listTopics())).toContain('kept');

  // When one server is killed on purpose, then it can be started again
  await stack.servers.postgres.kill();
  await stack.servers.postgres.start();
  expect(await query(settings, 'select note from kept')).toEqual([{ note: 'still here' }]);

  // When one dies unasked, then that is the failure reported
  const newPids = Object.values(stack.servers).map(({ pid }) => Number(pid));
  process.kill(Number(stack.servers.registry.pid), 'SIGKILL');
  expect((await stack.failed).message).toMatch(/^The schema registry stopped unexpectedly .*registry\.log/);

  // When the stack is stopped, then nothing is left
  await stack.stop();
  expect(alive(newPids)).toEqual([]);
});

async function startInAnotherProcess(dataDir: string) {
  const script = fileURLToPath(new URL('./stack-owner.ts', import.meta.url));
  const owner = fork(script, [dataDir], { execArgv: ['--import', 'jiti/register'] });
  onTestFinished(() => void owner.kill('SIGKILL'));
  const report = await new Promise<{ settings: Settings; pids: number[] }>((resolve, reject) => {
    owner.once('message', resolve);
    owner.once('exit', (code) => reject(new Error(`The stack's owner ended with exit code ${code}.`)));
  });
  return { owner, ...report };
}

/** Leaves out zombies, which linger in a container whose first process reaps no orphans. */
function alive(pids: number[]): number[] {
  return pids.filter((pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout.toString()));
}

async function register(settings: Settings, name: string): Promise<number> {
  const response = await fetch(`${settings.CASELINE_SCHEMA_REGISTRY_URL}/subjects/${name}/versions`, {
    method: 'POST',
    headers: { 'content-type': 'application/vnd.schemaregistry.v1+json' },
    body: JSON.stringify({ schema: JSON.stringify({ type: 'record', name, fields: [] }) }),
  });
  expect(response.status).toBe(200);
  return ((await response.json()) as { id: number }).id;
}

async function query(settings: Settings, sql: string): Promise<unknown[]> {
  const client = new pg.Client(settings.CASELINE_DATABASE_URL);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function withKafka<Result>(settings: Settings, use: (admin: Admin) => Promise<Result>): Promise<Result> {
  const admin = new Kafka({ brokers: [String(settings.CASELINE_KAFKA_BROKERS)], logLevel: logLevel.NOTHING }).admin();
  await admin.connect();
  return use(admin).finally(() => admin.disconnect());
}
