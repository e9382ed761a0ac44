import { expect, test } from 'vitest';
import { migrateInUse } from '../../drill/migration/migrate-in-use.js';
import { model } from '../engine/model-builder.js';
import { inParallel, taskAt, taskPath } from '../support/api.js';
import { counting, freshNamespace } from '../support/on-stack.js';
import { hasKafka } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { readWholeTopic } from '../support/topics.js';
import { until } from '../support/until.js';

const renewal = model('renewal').userTask('confirm').serviceTask('a', counting).serviceTask('b', counting).end();

describeOnStack('bulk work', () => {
  test('a batch stays in the bulk lane, and survives the death of its process', async () => {
    const ns = await freshNamespace({ CASELINE_BATCH_PAGE_SIZE: '20' });
    const first = await ns.serve();
    await first.api.deploy(renewal);
    await inParallel(300, 50, () => first.api.start('renewal'));
    const { id } = await first.api.post('/v1/batches', { action: 'complete-tasks', filter: { type: 'renewal' } });

    await until(async () => (await ns.completedCases()) >= 20);
    await first.stop('SIGKILL');
    expect(await ns.count(`caseline.batch_items where status = 'pending'`)).toBeGreaterThan(0);
    const { api } = await ns.serve();

    await until(async () => (await ns.count(`caseline.cases where dossier -> 'count' = '2'`)) === 300);
    const batch = await until(
      () => api.get(`/v1/batches/${id}`),
      ({ status }) => status === 'completed',
    );
    expect(batch.counts).toEqual({ pending: 0, sent: 0, applied: 300, refused: 0, failed: 0 });
    for (const topic of hasKafka ? ['commands', 'tasks.backend'] : [])
      expect(await readWholeTopic(ns.kafka, `${ns.name}.${topic}`)).toEqual([]);
  });

  test('cases that are migrated while in use end on the right path, with each step done once', async () => {
    const ns = await freshNamespace({ CASELINE_BATCH_PAGE_SIZE: '10' });

    expect(await migrateInUse(ns, (await ns.serve()).api, 60)).toMatchObject({
      forecast: { count: 60, migratable: 60 },
      counts: { applied: 60 },
      faults: [],
      checker: { code: 0 },
    });
  });

  test('past the limit of the backlog new starts get 429, and completions never do', async () => {
    // Given no worker
    const ns = await freshNamespace({ CASELINE_MAX_BACKLOG: '10' });
    const { api } = await ns.serve('api,processor');
    await api.deploy(renewal);
    await api.deploy(model('job').serviceTask('work', counting).end());
    const form = await api.run('renewal');
    const start = (priority: string, headers = {}) => api.call('POST', '/v1/cases', { type: 'job', priority }, headers);
    const untilAnswer = (priority: string, status: number) =>
      until(
        () => start(priority),
        (answer) => answer.status === status,
      );

    // A bulk backlog refuses only bulk starts
    await untilAnswer('low', 429);
    const accepted = await start('normal', { 'idempotency-key': 'k' });
    expect(accepted.status).toBe(201);

    expect(await untilAnswer('normal', 429)).toMatchObject({
      headers: { 'retry-after': '5' },
      body: { code: 'OVERLOADED', detail: expect.stringContaining('10 or more tasks') },
    });
    expect((await start('normal', { 'idempotency-key': 'k' })).body).toEqual(accepted.body);
    expect(await api.verdict(taskPath(form, 'confirm', 'complete'))).toBe('202');
    await api.caseWhen(form.id, (found) => taskAt(found, 'a'));

    await ns.serve('worker');
    await untilAnswer('normal', 201);
  });
});
