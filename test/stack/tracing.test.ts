import { expect, onTestFinished, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { inParallel } from '../support/api.js';
import { asking, counting, freshNamespace } from '../support/on-stack.js';
import { namesOf, newTrace, openReceiver } from '../support/otlp-receiver.js';
import { relays } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';

describeOnStack('traces', () => {
  test.each(relays)('follow each of many requests to its handlers in another process, relayed by %s', async (relay) => {
    const receiver = await openReceiver();
    onTestFinished(receiver.close);
    const ns = await freshNamespace({ CASELINE_RELAY: relay, CASELINE_PARTITIONS: '1', ...receiver.env });
    const [{ api }] = await Promise.all([
      ns.serve('api,processor', { OTEL_SERVICE_NAME: 'office' }),
      ns.serve('worker', { OTEL_SERVICE_NAME: 'works' }),
    ]);
    await api.deploy(model('order').serviceTask('count', counting).serviceTask('ask', asking).end());

    // At once, so that they share transactions.
    const started = await inParallel(20, 20, async () => {
      const caller = newTrace();
      return { caller, id: (await api.post('/v1/cases', { type: 'order' }, caller.headers)).id };
    });

    const hop = (topic: string) => [`send ${ns.name}.${topic}`, `process ${ns.name}.${topic}`];
    for (const { caller, id } of started) {
      const path = await receiver.pathFrom(caller, ({ name }) => name === 'handle ask');
      expect(namesOf(path)).toEqual([
        'POST /v1/cases',
        ...hop('tasks.backend'),
        'handle count',
        ...hop('commands'),
        ...hop('tasks.backend'),
        'handle ask',
      ]);
      expect(path.map(({ resource }) => resource['service.name']).join(' ')).toBe(
        'office office works works works office office works works',
      );
      expect(path.map(({ traceId, attributes }) => [traceId, attributes['caseline.case.id']])).toEqual(
        path.map(() => [caller.traceId, id]),
      );
    }
  });
});
