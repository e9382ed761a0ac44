import { expect, onTestFinished, test } from 'vitest';
import { model } from '../../engine/model-builder.js';
import { counting, freshNamespace } from '../../support/on-stack.js';
import { describeOnStack, stackSettings } from '../../support/stack.js';
import { until } from '../../support/until.js';
import { deleteTopics, expectNothingAmiss, losableRegistry, recover } from './disasters.js';

describeOnStack('recovery under the poller', () => {
  test('a pending task outlives a short retention, the loss of Kafka and the registry, and a hasty setup', async () => {
    // Given a task that Kafka has, and that has waited for longer than the outbox's retention
    const registry = await losableRegistry(stackSettings?.CASELINE_SCHEMA_REGISTRY_URL);
    onTestFinished(registry.close);
    const ns = await freshNamespace({
      CASELINE_RELAY: 'poller',
      CASELINE_SCHEMA_REGISTRY_URL: registry.url,
      CASELINE_OUTBOX_RETENTION: 'PT1S',
    });
    const first = await ns.serve('api,processor,lists');
    await first.api.deploy(model('job').serviceTask('a', counting).end());
    await first.api.start('job');
    const kept = (topic: string) => ns.count('caseline.outbox where topic = $1', [`${ns.name}.${topic}`]);
    await until(async () => (await kept('tasks.backend')) === 1 && (await kept('case-events')) === 0);

    // When all is lost with no process there to see it, and setup makes the topics anew
    await first.stop();
    await deleteTopics(ns, (topic) => topic.includes(ns.name));
    registry.lose();
    expect(await ns.cli(['setup'])).toMatchObject({ code: 1, output: expect.stringContaining('lost its schemas') });

    // Then
    expect((await recover(ns)).findings).toMatchObject([
      { kind: 'topics', topics: expect.arrayContaining([`${ns.name}.tasks.backend`]) },
      { kind: 'schemas' },
    ]);
    await ns.serve();
    await until(() => ns.completedCases());
    expect(await recover(ns, '--resend')).toMatchObject({ outcome: 'recovered', kinds: ['topics'] });
    await expectNothingAmiss(ns);
    await until(async () => (await kept('tasks.backend')) === 0);
  });
});
