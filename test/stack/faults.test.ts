import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { expect, onTestFinished, test } from 'vitest';
import { contracts } from '../../schemas/contracts.js';
import { model } from '../engine/model-builder.js';
import { inParallel, taskAt } from '../support/api.js';
import { counting, freshNamespace } from '../support/on-stack.js';
import { describeOnStack, killServer, startServer } from '../support/stack.js';
import { readTopic, readWholeTopic, send } from '../support/topics.js';
import { until } from '../support/until.js';

const threeSteps = model('steps')
  .serviceTask('a', counting)
  .serviceTask('b', counting)
  .serviceTask('c', counting)
  .end();

async function kill(server) {
  onTestFinished(() => startServer(server));
  await killServer(server);
}

async function expectEachStepAppliedOnce(ns, cases: number) {
  await until(
    () => ns.completedCases(),
    (completed) => completed === cases,
    120_000,
  );
  expect(await ns.count(`caseline.cases where dossier -> 'count' = '3'`)).toBe(cases);
  const completions = await ns.db.query(
    `select step ->> 'elementId' as element, count(*)::int as times, count(distinct case_id)::int as cases
     from caseline.history, jsonb_array_elements(steps) as step
     where step ->> 'type' = 'TaskCompleted' group by 1 order by 1`,
  );
  expect(completions).toEqual(['a', 'b', 'c'].map((element) => ({ element, times: cases, cases })));
  expect([await ns.count('caseline.incidents'), await ns.count('caseline.dead_letters')]).toEqual([0, 0]);
}

describeOnStack('faults', () => {
  test('1,200 cases complete, each step once, while a processor, a worker and Connect are killed', async () => {
    const ns = await freshNamespace({ CASELINE_WORKER_CONCURRENCY: '20' });
    const [{ api }, processor, worker] = await Promise.all(
      ['api', 'processor', 'worker'].map((role) => ns.serve(role)),
    );
    await api.deploy(threeSteps);
    /** Starts more cases, and strikes once some of them are under way. */
    async function amidWork(strike) {
      const done = await ns.count('caseline.tasks where ended_at is not null');
      const starting = inParallel(300, 50, () => api.start('steps'));
      await until(async () => (await ns.count('caseline.tasks where ended_at is not null')) > done + 100);
      await strike();
      expect(await ns.count(`caseline.cases where status = 'active'`)).toBeGreaterThan(0);
      await starting;
    }

    await amidWork(() => processor.stop('SIGKILL'));
    await ns.serve('processor');
    await amidWork(() => worker.stop('SIGKILL'));
    await ns.serve('worker');
    await amidWork(() => kill('connect'));
    await inParallel(300, 50, () => api.start('steps'));
    await startServer('connect');

    await expectEachStepAppliedOnce(ns, 1200);
    // Connect may repeat events. Once those are dropped, each case's are whole and in order.
    const total = await ns.count('caseline.history');
    const last = new Map();
    let [read, fresh] = [0, 0];
    await readTopic(ns.kafka, `${ns.name}.case-events`, (messages) => {
      for (; read < messages.length; read++) {
        const { caseId, sequence } = contracts['case-event'].type.fromBuffer(messages[read].value.subarray(5));
        const expected = (last.get(caseId) ?? 0) + 1;
        expect(sequence).toBeLessThanOrEqual(expected);
        if (sequence < expected) continue;
        last.set(caseId, sequence);
        fresh++;
      }
      return fresh === total;
    });
  });

  test.each(['postgres', 'kafka'])('a crash of %s is waited for, and nothing counts as poison', async (server) => {
    const ns = await freshNamespace({ CASELINE_WORKER_CONCURRENCY: '5' });
    const caseline = await ns.serve();
    await caseline.api.deploy(threeSteps);
    await inParallel(300, 50, () => caseline.api.start('steps'));

    await kill(server);
    const unready = await until(
      () => caseline.api.call('GET', '/readyz'),
      ({ status }) => status === 503,
    );
    const start = await caseline.api.call('POST', '/v1/cases', { type: 'steps' });
    await startServer(server);

    expect(unready.body.detail).not.toContain('127.0.0.1');
    expect([start.status, start.body.code]).toEqual(
      server === 'postgres' ? [503, 'DATABASE_UNAVAILABLE'] : [201, undefined],
    );
    await expectEachStepAppliedOnce(ns, server === 'postgres' ? 300 : 301);
    expect(caseline.isRunning).toBe(true);
  });

  test('a record waits for the registry, which keeps its schema ids through a crash', async () => {
    // Given a command that a later release wrote, with a schema that this process must look up
    const ns = await freshNamespace();
    const { api } = await ns.serve('api');
    await api.deploy(model('form').userTask('fill').end());
    const started = await api.run('form');
    await api.post(`/v1/tasks/${taskAt(started, 'fill').id}/complete`);
    const topic = `${ns.name}.commands`;
    const [{ key, value }] = await readTopic(ns.kafka, topic, ({ length }) => length > 0);
    const registry = new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL });
    const later = JSON.parse(contracts.command.text);
    later.fields.push({ name: 'extra', type: 'string', default: '' });
    const { id } = await registry.register(
      { type: 'AVRO', schema: JSON.stringify(later) },
      { subject: `${topic}-value`, compatibility: 'FULL_TRANSITIVE' },
    );
    const newer = await registry.encode(id, { ...(await registry.decode(value)), id: crypto.randomUUID(), extra: 'x' });
    const processor = await ns.serve('processor');
    await api.completed(started.id);

    // When
    await kill('registry');
    await send(ns.kafka, topic, [{ key, value: newer }]);
    await processor.printed(/Waiting: The schema registry/);
    await startServer('registry');

    // Then it is read, and turned down as the repeat of a result that it is
    await until(async () => (await api.steps(started.id)).some(({ type }) => type === 'ResultRefused'));
    expect(await readWholeTopic(ns.kafka, `${ns.name}.dead-letters`)).toEqual([]);
    const restarted = new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL });
    expect(await restarted.decode(value)).toMatchObject({ type: 'CompleteTask', caseId: started.id });
  });
});
