// Starting a stack takes half a minute, so this one story holds every proof that needs a stack of its own.
import { execFileSync, execSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { Kafka, logLevel } from 'kafkajs';
import { expect, onTestFinished, test } from 'vitest';
import { fetchJars } from '../../cli/stack/jars.js';
import { taskAt, waiting } from '../support/api.js';
import { startDev } from '../support/dev.js';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';
import { canRunStack } from '../support/shared-stack.js';
import { withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

test.runIf(await canRunStack('caseline dev --stack kafka'))(
  "a stack dies with its owner and comes back with its data, which the manual's consumer reads",
  { timeout: 900_000 },
  async ({ signal }) => {
    // Given a stack that holds a permit, a schema and a topic
    const folder = temporaryFolder();
    await fetchJars({ logFile: join(folder, 'maven.log'), onProgress: console.log, signal });
    const start = () => startDev('examples/permit', { CASELINE_DATA_DIR: folder }, ['--stack', 'kafka']);
    const joining = () => parseEnv(readFileSync(join(folder, 'stack.env'), 'utf8'));
    const first = await start();
    const settings = joining();
    expect(settings.CASELINE_SERVICE_PAYMENTS_TOKEN, 'the stand-in, which a worker needs').toBe('not-a-real-token');
    const kafka = new Kafka({ brokers: [settings.CASELINE_KAFKA_BROKERS], logLevel: logLevel.NOTHING });
    const registry = () => new SchemaRegistry({ host: settings.CASELINE_SCHEMA_REGISTRY_URL });
    const permit = JSON.parse(execSync(`${first.curl} --silent`, { encoding: 'utf8' }));
    const schema = { type: 'AVRO', schema: JSON.stringify({ type: 'record', name: 'Kept', fields: [] }) };
    const { id: schemaId } = await registry().register(schema, { subject: 'kept' });
    await withAdmin(kafka, (admin) => admin.createTopics({ topics: [{ topic: 'kept' }], waitForLeaders: false }));
    const firstServers = serversOf(first);
    expect(firstServers).toHaveLength(4);

    // When its owner is killed outright and started again at once, then the old servers have gone, and all is as it was
    await first.stop('SIGKILL');
    const second = await start();
    expect(survivorsOf(firstServers)).toEqual([]);
    expect(joining()).toEqual({ ...settings, CASELINE_URL: second.api.url });
    expect(await registry().getRegistryIdBySchema('kept', schema)).toBe(schemaId);
    expect(await withAdmin(kafka, (admin) => admin.listTopics())).toContain('kept');

    // When the permit runs to its end, then its events from before and after can be read
    const { api } = second;
    await api.post(`/v1/tasks/${taskAt(permit, 'review').id}/complete`, { dossier: { approved: true } }, waiting);
    const lines = await readAsInTheManual(joining());
    const { items } = await api.get(`/v1/cases/${permit.id}/history`);
    expect(lines.filter((line) => line.startsWith(permit.id))).toEqual(
      items.map(({ sequence, steps }) => `${permit.id} ${sequence} ${steps.map(({ type }) => type).join(' ')}`),
    );

    // When one server dies unasked, then that is the failure reported, and nothing is left
    const secondServers = serversOf(second);
    expect(secondServers).toHaveLength(4);
    process.kill(secondServers.find(({ command }) => command.includes('-runner.jar')).pid, 'SIGKILL');
    expect(await second.ended()).toMatchObject({
      code: 1,
      output: expect.stringMatching(/The schema registry stopped unexpectedly .*registry\.log/),
    });
    expect(survivorsOf(secondServers)).toEqual([]);
  },
);

async function readAsInTheManual(env): Promise<string[]> {
  const [example] = examplesOf('docs/analysts.md', 'js');
  const consumer = spawn(process.execPath, ['--input-type=module', '-e', example], { env });
  onTestFinished(() => void consumer.kill('SIGKILL'));
  let output = '';
  consumer.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await until(() => output.includes('CaseCompleted'));
  return output.split('\n');
}

/** Leaves out zombies, which linger in a container whose first process reaps no orphans. */
function livingProcesses() {
  const table = execFileSync('ps', ['-Aww', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=', '-o', 'args='], {
    encoding: 'utf8',
  });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)];
  return rows.map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

const serversOf = (owner) =>
  livingProcesses().filter(
    ({ parent, command }) => parent === owner.pid && !/caseline-watchdog|runner\.js/.test(command),
  );

const survivorsOf = (servers) => livingProcesses().filter(({ pid }) => servers.some((server) => server.pid === pid));
