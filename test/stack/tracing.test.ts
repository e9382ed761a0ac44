import { expect, onTestFinished, test } from 'vitest';
import { ASYNC_BEFORE, model, NOT_EXCLUSIVE } from '../engine/model-builder.js';
import { inParallel } from '../support/api.js';
import { asking, counting, freshNamespace } from '../support/on-stack.js';
import { outboundProject, playOtherTeam } from '../support/other-team.js';
import { named, namesOf, newTrace, openReceiver } from '../support/otlp-receiver.js';
import { relays } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { send } from '../support/topics.js';
import { until } from '../support/until.js';

const hop = ({ name }, topic: string) => [`send ${name}.${topic}`, `process ${name}.${topic}`];

describeOnStack('traces', () => {
  test.each(relays)('follow each of many requests to its handlers in another process, relayed by %s', async (relay) => {
    const receiver = await openReceiver();
    onTestFinished(receiver.close);
    const ns = await freshNamespace({ CASELINE_RELAY: relay, CASELINE_PARTITIONS: '1', ...receiver.env });
    const [{ api }] = await Promise.all([
      ns.serve('api,processor', { OTEL_SERVICE_NAME: 'office' }),
      ns.serve('worker', { OTEL_SERVICE_NAME: 'works' }),
    ]);
    // The worker goes on to the second task at once. The third comes after a continuation, which is a command.
    const order = model('order').serviceTask('first', counting).serviceTask('second', counting);
    await api.deploy(order.serviceTask('ask', { ...asking, ...ASYNC_BEFORE, ...NOT_EXCLUSIVE }).end());

    // At once, so that they share transactions.
    const started = await inParallel(20, 20, async () => {
      const caller = newTrace();
      return { caller, id: (await api.post('/v1/cases', { type: 'order' }, caller.headers)).id };
    });

    for (const { caller, id } of started) {
      const path = await receiver.pathFrom(caller, named('handle ask'));
      expect(namesOf(path)).toEqual([
        'POST /v1/cases',
        ...hop(ns, 'tasks.backend'),
        'handle count',
        'handle count',
        ...hop(ns, 'commands'),
        ...hop(ns, 'tasks.backend'),
        'handle ask',
      ]);
      expect(path.map(({ resource }) => resource['service.name']).join(' ')).toBe(
        'office office works works works works office office works works',
      );
      expect(path.map(({ traceId, attributes }) => [traceId, attributes['caseline.case.id']])).toEqual(
        path.map(() => [caller.traceId, id]),
      );
    }
  });

  test("go on from another team's record, into a request to them, and past their reply", async () => {
    const receiver = await openReceiver();
    onTestFinished(receiver.close);
    const env = { CASELINE_RELAY: 'poller', CASELINE_PARTITIONS: '1', ...receiver.env };
    const ns = await freshNamespace(env, outboundProject);
    const team = await playOtherTeam(ns);
    onTestFinished(async () => void (await team.close()));
    const { api } = await ns.serve('api,processor,worker');
    await api.deploy(model('ordered').serviceTask('ask').serviceTask('tell').end());
    const caller = newTrace();

    const order = { key: 'order-1', value: '{"sent":{"amount":900}}', headers: caller.headers };
    await send(ns.kafka, team.topicOf('orders'), [order]);
    const { headers } = await until(() => team.records[0]);
    await team.reply([headers['correlation-id'], { score: 7 }]);

    const path = await receiver.pathFrom(caller, named('handle tell'));
    expect(namesOf(path)).toEqual([
      `process ${team.topicOf('orders')}`,
      ...hop(ns, 'outbound'),
      'handle ask',
      'take reply',
      ...hop(ns, 'commands'),
      ...hop(ns, 'outbound'),
      'handle tell',
    ]);
    expect(headers.traceparent).toBe(`00-${caller.traceId}-${path[3].spanId}-01`);
  });
});
