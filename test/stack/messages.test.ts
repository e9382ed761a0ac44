import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { beforeAll, expect, test } from 'vitest';
import { broadcastAcrossKill } from '../../bench/workloads/broadcast.js';
import { raceMessages } from '../../bench/workloads/message-race.js';
import { extensions, model, tag } from '../engine/model-builder.js';
import { Dice } from '../engine/random/dice.js';
import { asking, counting, sharedNamespace } from '../support/on-stack.js';
import { testWithKafka, untilReaders } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';

const script = (expression: string) => extensions(tag('zeebe:script', { expression, resultVariable: 'seen' }));

describeOnStack('messages and signals, on two processors', () => {
  const shared = sharedNamespace({ CASELINE_BATCH_PAGE_SIZE: '5' }, undefined, 'api,worker');
  let processors = [];
  beforeAll(async () => {
    const { ns } = shared;
    processors = await Promise.all([ns.serve('api,processor'), ns.serve('api,processor')]);
    await untilReaders(ns, 'processor', 2);
  });

  test('messages raced against their subscriptions each arrive once', async () => {
    const apis = processors.map(({ api }) => api);
    expect(await raceMessages(shared.ns, apis, 400)).toMatchObject({ 'Messages that each arrived once': 400 });
  });

  test('two messages at once start one case for their key, and it takes the other', async () => {
    const { ns, api } = shared;
    await api.deploy(model('pair').startsOn({ message: 'half' }).receiveTask('other', 'half').end());
    const keys = Array.from({ length: 40 }, (_, n) => `pair-${n}`);

    for (const correlationKey of keys) {
      await Promise.all(processors.map(({ api }) => api.post('/v1/messages', { name: 'half', correlationKey })));
    }

    const { items } = await api.get('/v1/cases?type=pair');
    expect(items.map(({ businessKey }) => businessKey).sort()).toEqual(keys.sort());
    for (const { id } of items) await api.completed(id);
    expect(await ns.count(`caseline.cases where type = 'pair'`)).toBe(40);
  });

  test('in a seeded scramble no message is lost, doubled or overtaken', async () => {
    const { ns, api } = shared;
    const builder = model('tally')
      .startsOn({ message: 'count' })
      .element('scriptTask', 'first', {}, script('[n]'))
      .parallel('fork');
    builder.exclusive('again').element('eventBasedGateway', 'next').catchEvent('more', { message: 'count' });
    builder.element('scriptTask', 'add', {}, script('append(seen, n)')).to('again');
    builder.from('next').catchEvent('enough', { message: 'close' }).end('closed', 'terminate');
    await api.deploy(builder.from('fork').serviceTask('busy', counting).end('idle'));
    const keys = Array.from({ length: 12 }, (_, index) => `tally-${index}`);

    const sent = await Promise.all(
      keys.map(async (correlationKey, seed) => {
        const dice = new Dice(seed);
        const numbers = [];
        for (let n = 0; n < 20; n++) {
          const name = dice.oneIn(5) ? 'close' : 'count';
          await dice.pick(processors).api.post('/v1/messages', { name, correlationKey, payload: { n } });
          if (name === 'count') numbers.push(n);
        }
        return numbers;
      }),
    );

    await until(async () => (await ns.count(`caseline.messages where name = 'count' and status <> 'delivered'`)) === 0);
    const cases = await ns.db.query(
      `select * from caseline.cases where type = 'tally' order by dossier -> 'seen' -> 0`,
    );
    expect(
      keys.map((key) => cases.filter((each) => each.business_key === key).flatMap(({ dossier }) => dossier.seen)),
    ).toEqual(sent);
  });

  test('a reply that a handler sends before it returns is caught by the gateway after its task', async () => {
    const { ns, api } = shared;
    const builder = model('quote').serviceTask('request', asking).element('eventBasedGateway', 'next');
    builder.catchEvent('answered', { message: 'quoted' }).end('good');
    await api.deploy(builder.from('next').catchEvent('silent', { duration: 'PT0S' }).end('bad'));
    ns.board.handler = async ({ businessKey: correlationKey }) => {
      await api.post('/v1/messages', { name: 'quoted', correlationKey, payload: { price: 5 } });
    };

    const found = await api.completed((await api.start('quote', {}, { businessKey: 'q1' })).id);

    expect([found.dossier, await api.story(found, /Received|Fired/)]).toEqual([
      { price: 5 },
      ['MessageReceived answered admin'],
    ]);
  });

  testWithKafka('a signal that a case throws is published', async () => {
    const { ns, api } = shared;
    const sends = '<extensionElements><camunda:in source="level" target="level"/></extensionElements>';
    const xml = model('siren')
      .end('sound', { signal: 'alarm' })
      .xml()
      .replace('</signalEventDefinition>', `${sends}$&`);
    await api.post('/v1/deployments', xml);
    const { id } = await api.run('siren', { level: 3, secret: true });

    const [{ key, value }] = await readTopic(ns.kafka, `${ns.name}.signals`, ({ length }) => length > 0);

    const record = await new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL }).decode(value);
    expect({ key: `${key}`, ...record }).toMatchObject({ key: 'alarm', fromCaseId: id, payload: '{"level":3}' });
  });

  test('a signal reaches each waiting case once, across a kill, while people work', async () => {
    const { ns, api } = shared;
    expect(await broadcastAcrossKill(ns, api, processors, 200)).toMatchObject({ 'Cases that each got it once': 200 });
  });
});
