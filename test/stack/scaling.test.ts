import { expect, test } from 'vitest';
import { extensions, model, tag } from '../engine/model-builder.js';
import { inParallel } from '../support/api.js';
import { asking, counting, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { testWithKafka, untilReaders } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

/** Runs `step` again and again, a few at a time. `more` waits for further rounds, and any failure shows there. */
function underLoad(step: (round: number) => Promise<unknown>, width = 3) {
  let [begun, done, isOn] = [0, 0, true];
  const running = inParallel(width, width, async () => {
    for (; isOn; done++) await step(begun++);
  });
  running.catch(() => (isOn = false));
  return {
    more: (rounds: number, from = done) => Promise.race([running, until(() => done >= from + rounds)]),
    async end() {
      isOn = false;
      await running;
      return done;
    },
  };
}

const endsOf = async (ns, topic: string) =>
  (await withAdmin(ns.kafka, (admin) => admin.fetchTopicOffsets(`${ns.name}.${topic}`))).map(({ high }) => +high);

describeOnStack('scaling', () => {
  // Nothing here dies, so nothing may have to wait for a lease or a session to end.
  const patient = { CASELINE_WORKER_LEASE_MS: '600000', CASELINE_PARTITIONS: '2' };
  const shared = sharedNamespace(patient, testProject, 'api,lists');

  test('processes join, leave and are replaced by a newer release under load, and no request fails', async () => {
    // Given two processes of the old release behind a balancer
    const { ns, board } = shared;
    const serve = (env = {}) => serveForTest(ns, 'api,processor,worker', env);
    const old = await Promise.all([serve(), serve()]);
    const balanced = old.map((process) => ({ process, requests: new Set() }));
    const first = model('order').serviceTask('reserve', counting).serviceTask('ship', asking);
    await shared.api.deploy(first.end());
    const load = underLoad(async (round) => {
      const { process, requests } = balanced[round % balanced.length];
      const request = process.api.start('order');
      requests.add(request);
      const { id } = await request;
      // Cases of the newer model wait for its handler, and must not hold the load up.
      await shared.api.caseWhen(id, ({ dossier }) => dossier.count === 1);
    });
    await load.more(10);

    // When the newer release's migration and model come first, and then its processes, one by one
    await ns.db.query(`alter table caseline.cases add column from_a_later_release text`);
    await ns.db.query(`insert into caseline.migrations (name) values ('999-later.sql')`);
    const second = model('order').serviceTask('reserve', counting).serviceTask('ship', asking);
    await shared.api.deploy(second.serviceTask('thank', { 'camunda:topic': 'thank' }).end());
    await until(() => ns.count(`caseline.tasks where status = 'unserved'`));
    for (const process of old) {
      balanced.push({ process: await serve({ IS_NEWER_RELEASE: 'true' }), requests: new Set() });
      await untilReaders(ns, 'processor', 3);
      await load.more(10);
      await Promise.all(balanced.shift().requests);
      expect((await process.stop()).code).toBe(0);
      await load.more(10);
    }
    const started = await load.end();

    // Then every case ends, and each handler ran once for it
    await until(async () => (await ns.completedCases()) === started);
    expect(await ns.count(`caseline.cases where dossier ->> 'count' = '1'`)).toBe(started);
    expect(board.calls).toHaveLength(started);
    expect(await ns.count(`caseline.cases where dossier ? 'thanked'`)).toBeGreaterThanOrEqual(40);
    expect(await ns.cli(['verify'])).toMatchObject({ code: 0 });
  });

  testWithKafka("partitions are added under load, and no case's commands overtake each other", async () => {
    // Given cases that note the numbers that they are sent, with a backlog of those and no processor
    const { ns, api } = shared;
    const note = extensions(tag('zeebe:script', { expression: 'append(seen, n)', resultVariable: 'seen' }));
    const builder = model('tally').exclusive('again').catchEvent('more', { message: 'count' });
    await api.deploy(builder.element('scriptTask', 'add', {}, note).to('again'));
    const leaving = await serveForTest(ns, 'processor');
    const cases = await inParallel(12, 12, async () => ({ ...(await api.run('tally', { seen: [] })), sent: [] }));
    await leaving.stop();
    const load = underLoad(async (round) => {
      const { id, sent } = cases[round % cases.length];
      await api.post('/v1/messages', { caseId: id, name: 'count', payload: { n: round } });
      sent.push(round);
    }, 1);
    await load.more(36);

    const refused = await ns.cli(['partitions', '5', 'processor', '--patience', '1']);
    expect(refused).toMatchObject({ code: 1, output: expect.stringMatching(/processor is still \d+ record/) });
    expect(await endsOf(ns, 'commands')).toHaveLength(2);

    // When
    const [grown] = await Promise.all([
      ns.cli(['partitions', '5', 'processor', 'workers.backend']),
      serveForTest(ns, 'processor'),
    ]);
    await load.more(36);
    await load.end();

    // Then
    expect(grown).toMatchObject({ code: 0, output: expect.stringContaining('backend has 5 partitions, up from 2') });
    for (const { id, sent } of cases) {
      const { dossier } = await api.caseWhen(id, ({ dossier }) => dossier.seen.length === sent.length);
      expect(dossier.seen).toEqual(sent);
    }
    expect((await endsOf(ns, 'commands')).slice(2).some((end) => end > 0)).toBe(true);
    expect(await ns.cli(['partitions', '3', 'processor'])).toMatchObject({
      code: 1,
      output: expect.stringContaining('Kafka cannot take any away'),
    });
  });
});
