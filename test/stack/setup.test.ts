import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { expect, onTestFinished, test } from 'vitest';
import { requirePrerequisites } from '../../cli/stack/prerequisites.js';
import { model } from '../engine/model-builder.js';
import { bareNamespace, counting } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

async function expectACaseToRun(ns, env = {}) {
  const { api } = await ns.serve(undefined, env);
  await api.deploy(model('job').serviceTask('work', counting).end());
  expect(await api.run('job')).toMatchObject({ status: 'completed', dossier: { count: 1 } });
  await until(
    () => api.get('/v1/lists/cases?status=completed'),
    ({ items }) => items.length > 0,
  );
}

const topicOf = (ns, name: string) =>
  withAdmin(ns.kafka, async (admin) => {
    const resource = { type: kafkajs.ConfigResourceTypes.TOPIC, name: `${ns.name}.${name}` };
    const { resources } = await admin.describeConfigs({ includeSynonyms: false, resources: [resource] });
    const { topics } = await admin.fetchTopicMetadata({ topics: [resource.name] });
    const config = resources[0].configEntries.map(({ configName, configValue }) => [configName, configValue]);
    return { partitions: topics[0].partitions.length, ...Object.fromEntries(config) };
  });

const postJson = async (url: string, body: string) => {
  const response = await fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  expect(response.ok, await response.text()).toBe(true);
};

describeOnStack('caseline setup', () => {
  test('is safe to run from several processes at once, and to repeat with other settings', async () => {
    const ns = await bareNamespace({ CASELINE_PARTITIONS: '3', CASELINE_TOPIC_RETENTION: 'PT2H' });

    const runs = await Promise.all([1, 2, 3].map(() => ns.cli(['setup'], { CASELINE_EVENT_RETENTION: 'forever' })));

    expect(runs.map(({ code, output }) => [code, output])).toEqual(
      Array(3).fill([0, `Namespace "${ns.name}" is set up.\n`]),
    );
    expect(await topicOf(ns, 'commands')).toMatchObject({ partitions: 3, 'retention.ms': '7200000' });
    await expectACaseToRun(ns);

    const again = await ns.cli(['setup'], { CASELINE_PARTITIONS: '5', CASELINE_TOPIC_RETENTION: 'PT3H' });
    expect(again).toMatchObject({ code: 0, output: expect.stringContaining('keeps its 3 partitions') });
    expect(await topicOf(ns, 'commands')).toMatchObject({ partitions: 3, 'retention.ms': '10800000' });
    expect(again.output).toContain(`${ns.name}.commands: retention.ms was 7200000, and is 10800000.`);
    expect(await topicOf(ns, 'case-events')).toMatchObject({ 'retention.ms': '-1' });
    expect(await ns.completedCases()).toBe(1);
  });

  test('names what is wrong', async () => {
    const ns = await bareNamespace();
    const wrongPassword = ns.env.CASELINE_DATABASE_URL.replace(/:\w+@/, ':hunter2@');

    const refusals = [
      await ns.cli(['serve']),
      await ns.cli(['setup'], { CASELINE_REPLICATION_FACTOR: '3' }),
      await ns.cli(['setup'], { CASELINE_DATABASE_URL: wrongPassword }),
    ];

    expect(refusals.map(({ code }) => code)).toEqual([1, 1, 1]);
    expect(refusals[0].output).toMatch(/is not set up: its tables are missing. Run "caseline setup"/);
    expect(refusals[1].output).toMatch(/on 1 broker.*Lower CASELINE_REPLICATION_FACTOR/);
    expect(refusals[2].output).toMatch(/password authentication failed.*CASELINE_DATABASE_URL/);
    expect(refusals[2].output).not.toContain('hunter2');
  });

  test('--print gives an administrator all that a Caseline without admin rights needs', async () => {
    // Given users who own nothing. They are dropped last, once the namespace has gone.
    onTestFinished(() => void psql(`drop role ${ns.name}_app, ${ns.name}_relay`));
    const ns = await bareNamespace({ CASELINE_REPLICATION_FACTOR: '1', CASELINE_RELAY: 'debezium' });
    const { postgresBin } = await requirePrerequisites();
    const psql = (input: string) =>
      execFileSync(join(postgresBin, 'psql'), ['-Xq', '-v', 'ON_ERROR_STOP=1', ns.env.CASELINE_DATABASE_URL], {
        input,
      });
    psql(`create user ${ns.name}_app password 'app'; create user ${ns.name}_relay replication password 'relay'`);
    const as = (user: string) => ns.env.CASELINE_DATABASE_URL.replace(/\/\/.*@/, `//${ns.name}_${user}:${user}@`);
    const env = { CASELINE_DATABASE_URL: as('app'), CASELINE_CONNECT_DATABASE_URL: as('relay') };
    const printed = async (part: string) => (await ns.cli(['setup', '--print', part], env)).stdout.trim();

    // When each part is applied by hand
    const topics = [...(await printed('topics')).matchAll(/--topic (\S+) --partitions (\d+)/g)];
    await withAdmin(ns.kafka, (admin) =>
      admin.createTopics({
        waitForLeaders: false,
        topics: topics.map(([, topic, partitions]) => ({ topic, numPartitions: Number(partitions) })),
      }),
    );
    for (const { subject, schema } of (await printed('schemas')).split('\n').map((line) => JSON.parse(line))) {
      await postJson(`${ns.env.CASELINE_SCHEMA_REGISTRY_URL}/subjects/${subject}/versions`, JSON.stringify({ schema }));
    }
    psql(await printed('sql'));
    psql(await printed('lists-sql'));
    await postJson(
      `${ns.env.CASELINE_CONNECT_URL}/connectors`,
      (await printed('connector')).replace('PASSWORD', 'relay'),
    );

    // Then
    await expectACaseToRun(ns, { ...env, CASELINE_CONNECT_URL: '' });
  });
});
