import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { inParallel, taskAt, waiting } from '../support/api.js';
import { counting, freshNamespace, resultsAsCommands, sharedNamespace } from '../support/on-stack.js';
import { testWithKafka } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { lagOf, readTopic, readWholeTopic, send } from '../support/topics.js';
import { until } from '../support/until.js';

const claim = model('claim').serviceTask('register', counting).userTask('review').serviceTask('pay', counting).end();

const registryOf = (ns) => new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL });

async function runToTheEnd(api, dossier = {}) {
  const { id } = taskAt(await api.run('claim', dossier), 'review');
  return api.post(`/v1/tasks/${id}/complete`, { dossier: { approved: true } }, waiting);
}

describeOnStack('the pipeline', () => {
  const shared = sharedNamespace({ CASELINE_AUDIT_STORE: 'true' });

  testWithKafka(
    'the audit log reaches a plain consumer and `tail`, and is stored once though it comes twice',
    async () => {
      const { ns, api } = shared;
      const topic = `${ns.name}.audit`;
      await api.deploy(model('audited').userTask('review'));
      const { id } = await api.start('audited');
      const outsider = await api.as('outsider', { roles: [] });
      await Promise.all([api.get(`/v1/cases/${id}`), outsider.call('GET', `/v1/cases/${id}`)]);
      const outcomesIn = (records) =>
        records
          .filter(({ caseIds }) => caseIds.includes(id))
          .map(({ outcome }) => outcome)
          .sort();
      const stored = async () => outcomesIn((await api.get(`/v1/audit?caseId=${id}`)).items);
      const expected = await until(stored, ({ length }) => length === 3);

      const messages = await readWholeTopic(ns.kafka, topic);
      const tailed = await ns.cli(['tail', 'audit', '--no-follow', '--json', '--case', id]);
      await send(
        ns.kafka,
        topic,
        messages.map(({ key, value }) => ({ key, value })),
      );
      await until(async () => (await lagOf(ns.kafka, topic, topic)) === 0);

      const registry = registryOf(ns);
      expect(expected).toEqual(['changed', 'hidden', 'read']);
      expect(outcomesIn(await Promise.all(messages.map(({ value }) => registry.decode(value))))).toEqual(expected);
      expect(
        outcomesIn(
          tailed.stdout
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line).value),
        ),
      ).toEqual(expected);
      expect(await stored()).toEqual(expected);
    },
  );

  testWithKafka('a plain consumer reads the events of each case in order and without gaps', async () => {
    const { ns, api } = shared;
    await api.deploy(claim);

    const cases = await inParallel(20, 10, () => runToTheEnd(api, { secret: 'not for analysts' }));

    const total = await ns.count('caseline.history');
    const messages = await readTopic(ns.kafka, `${ns.name}.case-events`, ({ length }) => length >= total);
    const registry = registryOf(ns);
    const events = [];
    for (const { key, value } of messages) events.push({ key: `${key}`, ...(await registry.decode(value)) });
    for (const { id, status, dossier } of cases) {
      expect({ status, count: dossier.count }).toEqual({ status: 'completed', count: 2 });
      const own = events.filter(({ key }) => key === id);
      expect(own.map(({ sequence }) => sequence)).toEqual(own.map((_, index) => index + 1));
      expect(own.at(-1)).toMatchObject({ caseId: id, caseType: 'claim', status: 'completed', openTasks: [] });
      const completed = own.flatMap(({ steps }) => steps).filter(({ type }) => type === 'TaskCompleted');
      expect(completed.map(({ elementId, actor }) => [elementId, actor])).toEqual([
        ['register', 'automatic-user'],
        ['review', 'admin'],
        ['pay', 'automatic-user'],
      ]);
    }
    expect(JSON.stringify(events)).not.toContain('not for analysts');
  });

  testWithKafka('every message delivered twice changes nothing', async () => {
    // Given cases that have ended, and cases that wait halfway
    const { ns, api } = shared;
    await api.deploy(claim);
    await inParallel(20, 10, (index) => (index % 2 ? runToTheEnd(api) : api.run('claim')));
    const tables = ['cases', 'tasks', 'history', 'incidents', 'inbox', 'outbox', 'dead_letters'];
    const contents = () =>
      Promise.all(tables.map((name) => ns.db.query(`select t::text from caseline.${name} t order by 1`)));
    const before = await contents();

    // When
    for (const [group, topic] of [
      [`${ns.name}.processor`, `${ns.name}.commands`],
      [`${ns.name}.workers.backend`, `${ns.name}.tasks.backend`],
    ]) {
      const messages = await readWholeTopic(ns.kafka, topic);
      expect(messages.length).toBeGreaterThanOrEqual(30);
      await send(ns.kafka, topic, messages);
      await until(async () => (await lagOf(ns.kafka, group, topic)) === 0);
    }

    // Then
    expect(await contents()).toEqual(before);
  });
});

describeOnStack('a single partition', () => {
  testWithKafka('records that cannot be decoded go to the dead letters, and their partitions flow on', async () => {
    const ns = await freshNamespace({ CASELINE_PARTITIONS: '1', ...resultsAsCommands });
    const { api } = await ns.serve();
    await api.deploy(claim);
    await api.run('claim');
    const [command] = await readWholeTopic(ns.kafka, `${ns.name}.commands`);
    const registry = registryOf(ns);
    const forged = async (changes) =>
      registry.encode(command.value.readInt32BE(1), { ...(await registry.decode(command.value)), ...changes });
    const poison = [
      ['not in the Confluent wire format', Buffer.from('{"hello":"world"}')],
      ['has no value', null],
      ['names schema 999999', Buffer.from([0, 0, 0x0f, 0x42, 0x3f, 1])],
      ['cannot be read as a command', command.value.subarray(0, 20)],
      ['knows no command "Explode"', await forged({ type: 'Explode' })],
      ['There is no case', await forged({ id: crypto.randomUUID(), caseId: crypto.randomUUID() })],
    ];

    await send(
      ns.kafka,
      `${ns.name}.commands`,
      poison.map(([, value]) => ({ key: 'nul\0key', value })),
    );
    await send(ns.kafka, `${ns.name}.tasks.backend`, [{ value: 'plain text' }]);

    expect(await runToTheEnd(api)).toMatchObject({ status: 'completed' });
    const messages = await readTopic(ns.kafka, `${ns.name}.dead-letters`, ({ length }) => length > poison.length);
    const letters = await Promise.all(messages.map(({ value }) => registry.decode(value)));
    const commands = letters.filter(({ topic }) => topic.endsWith('.commands')).sort((a, b) => a.offset - b.offset);
    expect(commands.map(({ cause }) => cause)).toEqual(poison.map(([cause]) => expect.stringContaining(cause)));
    expect(`${letters.find(({ topic }) => topic.endsWith('.tasks.backend')).excerpt}`).toBe('plain text');
  });

  test("100 commands for one case apply in the order accepted, across a processor's death", async () => {
    // Given a case with 100 open tasks, and a second processor that waits to take over
    const ns = await freshNamespace({ CASELINE_PARTITIONS: '1' });
    const [{ api }, first] = await Promise.all([ns.serve('api'), ns.serve('processor')]);
    const wide = model('wide', { 'caseline:lock': 'none' }).parallel('fork');
    for (let index = 0; index < 100; index++) wide.from('fork').userTask(`task${index}`);
    await api.deploy(wide);
    const started = await api.run('wide');
    const order = Array.from({ length: 100 }, (_, index) => `task${(index * 37) % 100}`);

    // When the group gains a member, loses one, and gains another
    let second: ReturnType<typeof ns.serve>;
    for (const [position, elementId] of order.entries()) {
      if (position === 10) second = ns.serve('processor');
      if (position === 40) await second;
      if (position === 50) first.signal('SIGKILL');
      if (position === 70) ns.launch('processor');
      await api.post(`/v1/tasks/${taskAt(started, elementId).id}/complete`, { dossier: { last: elementId } });
    }

    // Then
    expect((await api.completed(started.id)).dossier).toEqual({ last: order.at(-1) });
    const applied = (await api.steps(started.id)).filter(({ type }) => type === 'TaskCompleted');
    expect(applied.map(({ elementId }) => elementId)).toEqual(order);
  });
});
