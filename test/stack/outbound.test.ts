import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SchemaRegistry, SchemaType } from '@kafkajs/confluent-schema-registry';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { model, retryCycle, tag } from '../engine/model-builder.js';
import { inParallel } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { sharedNamespace } from '../support/on-stack.js';
import { outboundProject, playOtherTeam } from '../support/other-team.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { lagOf, send, untilGroupHas, withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

const brokenMarker = join(tmpdir(), `broken-${randomUUID()}`);
const bound = (taskType: string) => ({ 'camunda:type': 'external', 'camunda:topic': taskType });
const telling = (taskType: string) => model(taskType).element('sendTask', 'send', bound(taskType)).end();

const models = [
  model('asking').serviceTask('ask').end().boundary('no', 'ask', { error: 'NO_CREDIT' }).end('declined'),
  model('hurried').serviceTask('ask', { 'caseline:timeout': 'PT0.2S' }, retryCycle('R2/PT0S')).end(),
  model('giving-up')
    .serviceTask('ask', { 'caseline:timeout': 'PT0.2S' }, retryCycle('R1/PT0S'))
    .end()
    .boundary('silence', 'ask', { error: 'caseline:unavailable' })
    .userTask('phone'),
  model('interrupted')
    .serviceTask('ask')
    .end()
    .undoneBy('undo', 'ask')
    .boundary('stop', 'ask', { message: 'stop' })
    .userTask('tidy'),
  model('announcing', { 'caseline:pool': 'interactive' })
    .element('sendTask', 'send', bound('tell'))
    .element('intermediateThrowEvent', 'throw', {}, tag('messageEventDefinition', bound('tell')))
    .element('endEvent', 'finish', {}, tag('messageEventDefinition', bound('tell'))),
  model('insisting').serviceTask('tell-nobody', {}, retryCycle('R1000/PT0S')).end(),
  model('ordered').end(),
  ...['tell', 'tell-event', 'tell-avro', 'tell-json', 'tell-nobody'].map(telling),
];

describeOnStack("other teams' topics", () => {
  const shared = sharedNamespace(
    { BROKEN_WHILE_THERE: brokenMarker, CASELINE_WORKER_CONCURRENCY: '20', CASELINE_MAX_DOSSIER_BYTES: '200000' },
    outboundProject,
  );
  const registry = () => new SchemaRegistry({ host: stackSettings.CASELINE_SCHEMA_REGISTRY_URL });
  let [ns, api, team, replyGroup, second] = [];

  beforeAll(async () => {
    ({ ns, api } = shared);
    team = await playOtherTeam(ns);
    second = await ns.serve('worker', {}, ['--pools', 'outbound']);
    replyGroup = `${ns.name}.replies.${team.topicOf('replies')}`;
    for (const each of models) await api.deploy(each);
    await Promise.all([replyGroup, `${ns.name}.forwarder`].map((group) => untilGroupHas(ns.kafka, group, 2)));
  });
  afterEach(() => rmSync(brokenMarker, { force: true }));
  afterAll(() => team?.close());

  /** Starts a case, and waits until the team has its request. */
  async function ask(type = 'asking') {
    const { id } = await api.start(type, { sent: { amount: 900 }, secret: 'stays here' });
    const [request] = await team.read(id);
    return { id, request, correlation: request.headers['correlation-id'] };
  }
  const withIncident = (id: string) => api.caseWhen(id, ({ incidents }) => incidents.length > 0);
  const refusals = async (id: string) => (await api.steps(id)).filter(({ type }) => type === 'ResultRefused').length;
  const untilRepliesAreRead = () =>
    until(async () => (await lagOf(ns.kafka, replyGroup, team.topicOf('replies'))) === 0);

  describe('publishing', () => {
    test('send tasks and throw events publish what the binding names, in order, whatever pool the model names', async () => {
      const { id, status } = await api.run('announcing', { sent: { total: 5 }, secret: 'stays here' });

      const records = await team.read(id, 3);
      expect(status).toBe('completed');
      expect(records.map(({ headers, value }) => `${headers.element} ${value}`)).toEqual(
        ['send', 'throw', 'finish'].map((element) => `${element} {"total":5}`),
      );
      expect(new Set(records.map(({ headers }) => headers.id)).size).toBe(3);
    });

    test('a CloudEvent has its attributes in headers', async () => {
      await api.run('tell-event', { sent: { total: 5 } }, { businessKey: 'order-7' });

      const [{ headers, value }] = await team.read('order-7');
      expect(headers).toMatchObject({ ce_id: headers.id, ce_type: 'told', ce_source: `/caseline/${ns.name}` });
      expect(`${value}`).toBe('{"total":5}');
    });

    test.each([
      [
        'tell-avro',
        'news-value',
        SchemaType.AVRO,
        { type: 'record', name: 'News', namespace: 'team', fields: [{ name: 'total', type: 'int' }] },
      ],
      ['tell-json', 'json', SchemaType.JSON, { type: 'object', properties: { total: { type: 'integer' } } }],
    ])("%s is written in the team's schema, once they have registered it", async (type, subject, language, schema) => {
      const early = await api.run(type, { sent: { total: 5 } });
      await registry().register({ type: language, schema: JSON.stringify(schema) }, { subject: team.topicOf(subject) });
      await api.post(`/v1/incidents/${early.incidents[0].id}/retry`);
      const [{ value }] = await team.read(early.id);
      const misfit = await api.run(type, { sent: { total: 'five' } });

      expect(early.incidents).toMatchObject([{ code: 'SUBJECT_NOT_USABLE' }]);
      expect(await registry().decode(value)).toEqual({ total: 5 });
      expect(misfit.incidents).toMatchObject([
        { code: 'VALUE_NOT_IN_SCHEMA', message: expect.stringContaining('value.total must be') },
      ]);
    });

    test('a missing topic fails only its own tasks, however many, and each is sent once when it is there', async () => {
      const { id, incidents } = await api.run('tell-nobody', { sent: 1 });
      await inParallel(100, 20, () => api.start('insisting', { sent: 1 }));
      const other = await api.run('tell', { sent: 2 });

      await team.makeTopics('later');
      await api.post(`/v1/incidents/${incidents[0].id}/retry`);

      expect(other.status).toBe('completed');
      expect(incidents).toMatchObject([
        { code: 'TOPIC_NOT_FOUND', message: `Topic ${team.topicOf('later')} does not exist.` },
      ]);
      await api.completed(id);
      await until(
        async () => (await ns.count(`caseline.cases where type = 'insisting' and status = 'completed'`)) === 100,
      );
      const ends = await withAdmin(ns.kafka, (admin) => admin.fetchTopicOffsets(team.topicOf('later')));
      expect(ends.reduce((sum, { high }) => sum + Number(high), 0)).toBe(101);
    });

    test('a record that is too large for the topic fails alone', async () => {
      const cases = await inParallel(9, 9, (index) =>
        api.run('tell', { sent: 'x'.repeat(index === 4 ? 150_000 : 30_000) }),
      );

      expect(cases.map(({ status, incidents }) => incidents[0]?.code ?? status)).toEqual(
        cases.map((_, index) => (index === 4 ? 'RECORD_REFUSED' : 'completed')),
      );
    });
  });

  describe('request and reply', () => {
    test('a task awaits its reply, and a caller who waits gets the result', async () => {
      const { id, request, correlation } = await ask();
      const { tasks } = await api.caseWhen(id, ({ tasks }) => tasks[0].status === 'awaiting');
      const resting = api.get(`/v1/cases/${id}`, { prefer: 'wait=60' });
      await team.reply([correlation, { score: 7 }]);

      expect(`${request.value}`).toBe('{"amount":900}');
      expect(request.headers).toEqual({
        id: tasks[0].id,
        'correlation-id': tasks[0].id,
        'reply-topic': team.topicOf('replies'),
      });
      expect(tasks[0]).toMatchObject({ holder: null, pool: 'outbound', replyDueAt: expect.any(String) });
      expect(await resting).toMatchObject({ status: 'completed', dossier: { score: 7 } });
    });

    test('an error reply is a BPMN error, or an incident if nothing catches it or the mapping says so', async () => {
      const [caught, uncaught, failed] = await Promise.all([ask(), ask(), ask()]);
      await team.reply(
        [caught.correlation, { refused: 'NO_CREDIT', reason: 'young' }],
        [uncaught.correlation, { refused: 'OTHER' }],
        [failed.correlation, { failed: 'No such customer.' }],
      );

      expect((await api.completed(caught.id)).dossier.reason).toBe('young');
      expect(await api.story(caught, /TaskErrored/)).toEqual(['TaskErrored ask automatic-user']);
      expect((await withIncident(uncaught.id)).incidents).toMatchObject([{ code: 'ERROR_NOT_CAUGHT' }]);
      expect((await withIncident(failed.id)).incidents).toMatchObject([
        { code: 'REQUEST_FAILED', message: 'No such customer.' },
      ]);
    });

    test('a reply that the dossier could never hold is a dead letter, and its task waits on', async () => {
      const { id, correlation } = await ask();
      await team.reply([correlation, { score: 'x'.repeat(250_000) }], [correlation, { score: 7 }]);
      const { dossier } = await api.completed(id);
      await untilRepliesAreRead();

      expect(dossier.score).toBe(7);
      expect(await api.post('/v1/dead-letters/discard', { filter: { code: 'TOO_LARGE' } })).toEqual({ count: 1 });
    });

    test('repeated, foreign and unknown replies change nothing', async () => {
      const { id, correlation } = await ask();
      await team.reply(
        [undefined, 'no JSON'],
        ['theirs', 'no JSON'],
        [randomUUID(), 'no JSON'],
        [correlation, { score: 1 }],
        [correlation, { score: 2 }],
      );
      await api.completed(id);
      await team.reply([correlation, { score: 3 }]);
      await untilRepliesAreRead();

      expect((await api.get(`/v1/cases/${id}`)).dossier.score).toBe(1);
      expect([await refusals(id), await ns.count(`caseline.dead_letters where status = 'open'`)]).toEqual([2, 0]);
    });

    test('without a reply the request is sent again under its id, and a reply still heals the incident', async () => {
      const { id, correlation } = await ask('hurried');
      const { incidents } = await withIncident(id);
      const requests = await team.read(id, 2);
      await team.reply([correlation, { score: 7 }]);

      expect(incidents).toMatchObject([{ code: 'REPLY_TIMED_OUT' }]);
      expect(new Set(requests.map(({ headers }) => headers.id))).toEqual(new Set([correlation]));
      expect(await api.completed(id)).toMatchObject({ dossier: { score: 7 }, incidents: [] });
    });

    test('a model can catch the silence, and then the reply is refused', async () => {
      const { id, correlation } = await ask('giving-up');
      await api.caseWhen(id, ({ tasks }) => tasks[0]?.elementId === 'phone');
      await team.reply([correlation, { score: 7 }]);

      await until(() => refusals(id));
      expect((await api.get(`/v1/cases/${id}`)).dossier).not.toHaveProperty('score');
    });

    test('a boundary event interrupts the wait, and a success that nothing will undo is reported once', async () => {
      const { id, correlation } = await ask('interrupted');
      await api.message({ id }, 'stop');
      await team.reply([correlation, { score: 7 }], [correlation, { score: 7 }]);

      await until(async () => (await refusals(id)) === 2);
      expect(await api.get(`/v1/cases/${id}`)).toMatchObject({
        tasks: [{ elementId: 'tidy' }],
        incidents: [{ code: 'CANCELLED_TASK_SUCCEEDED' }],
      });
    });
  });

  describe('dead letters and crashes', () => {
    const cli = (...args: string[]) =>
      runCli(['dead-letter', ...args], { CASELINE_URL: api.url, CASELINE_TOKEN: api.token });
    const letters = async (status = 'open') => (await api.get(`/v1/dead-letters?limit=1000&status=${status}`)).items;
    const untilLetters = (count: number, status?: string) =>
      until(
        () => letters(status),
        ({ length }) => length === count,
      );
    const scoresOf = (cases) =>
      ns.db.query(`select distinct dossier -> 'score' as score from caseline.cases where id = any($1)`, [
        cases.map(({ id }) => id),
      ]);

    test('an undecodable reply is kept whole, stays open when replayed in vain, and can be discarded', async () => {
      const { id, correlation } = await ask();
      await team.reply([correlation, '{"score": '], [correlation, { score: 7 }]);
      const [letter] = await untilLetters(1);

      expect(await api.get(`/v1/dead-letters/${letter.id}`)).toMatchObject({
        group: replyGroup,
        topic: team.topicOf('replies'),
        code: 'UNDECODABLE',
        cause: expect.stringContaining(`Reply to task ${correlation} of case ${id}: `),
        key: { text: correlation },
        headers: { 'correlation-id': { text: correlation } },
        value: { text: '{"score": ' },
      });
      expect((await api.completed(id)).dossier.score).toBe(7);
      expect(await cli('replay', letter.id)).toMatchObject({
        code: 1,
        output: expect.stringContaining('open again, with UNDECODABLE'),
      });
      expect(await cli('replay', '--all')).toMatchObject({
        code: 1,
        output: expect.stringContaining('Open again: 1 of 1.'),
      });
      expect((await cli('discard', letter.id)).code).toBe(0);
      expect(await api.get(`/v1/dead-letters/${letter.id}`)).toMatchObject({
        status: 'discarded',
        replays: 2,
        changedBy: 'admin',
      });
    });

    test("an inbound binding's letters are replayed, even one that was too old", async () => {
      writeFileSync(brokenMarker, '');
      await send(ns.kafka, team.topicOf('orders'), [{ key: 'new', value: '{}' }]);
      await untilLetters(1);
      rmSync(brokenMarker);
      await send(ns.kafka, team.topicOf('orders'), [
        { key: 'old', value: '{}', timestamp: `${Date.now() - 7_200_000}` },
      ]);
      const codes = (await untilLetters(2)).map(({ code }) => code);

      await api.post('/v1/dead-letters/replay', { filter: { topic: team.topicOf('orders') } });

      await untilLetters(2, 'replayed');
      expect(codes).toEqual(['UNMAPPABLE', 'TOO_OLD']);
      expect(await ns.count(`caseline.cases where type = 'ordered'`)).toBe(2);
    });

    test('after a fix, two processes replay each letter once and in order', async () => {
      const cases = await inParallel(100, 30, () => ask());
      writeFileSync(brokenMarker, '');
      for (const score of [1, 2, 3]) await team.reply(...cases.map(({ correlation }) => [correlation, { score }]));
      await untilLetters(300);
      const counted = await cli('count', '--json');

      rmSync(brokenMarker);
      const replayed = await cli('replay', '--all', '--code', 'UNMAPPABLE');

      expect(JSON.parse(counted.stdout)).toEqual({
        group: replyGroup,
        topic: team.topicOf('replies'),
        code: 'UNMAPPABLE',
        count: 300,
      });
      expect(replayed.stdout).toBe('Replaying 300.\nDone. Still open, with any code: 0.\n');
      expect(
        (await letters('replayed')).filter(({ group }) => group === replyGroup).map(({ replays }) => replays),
      ).toEqual(Array(300).fill(1));
      for (const { id } of cases) await api.completed(id);
      expect(await scoresOf(cases)).toEqual([{ score: 1 }]);
      expect(await inParallel(100, 10, (index) => refusals(cases[index].id))).toEqual(Array(100).fill(2));
    });

    test('with a forwarder killed amid the work, a team that answers each id once and at once completes every case', async () => {
      const [answered, replying] = [new Set(), []];
      team.onRecord = ({ headers }) => {
        if (answered.has(headers.id)) return;
        answered.add(headers.id);
        replying.push(team.reply([headers['correlation-id'], { score: 9 }]));
        if (answered.size === 50) second.signal('SIGKILL');
      };

      const cases = await inParallel(200, 30, () => api.start('asking', { sent: 1 }));

      for (const { id } of cases) await api.completed(id);
      team.onRecord = () => {};
      await Promise.all(replying);
      expect(second.isRunning).toBe(false);
      expect(await scoresOf(cases)).toEqual([{ score: 9 }]);
      expect(answered.size).toBe(200);
    });

    test('a restart loses no awaited reply, and a rewind neither repeats a letter nor applies one', async () => {
      const [awaiting, open, discarded] = await Promise.all([ask(), ask(), ask()]);
      writeFileSync(brokenMarker, '');
      await team.reply([discarded.correlation, { score: 1 }]);
      await untilLetters(1);
      await api.post('/v1/dead-letters/discard', { filter: {} });
      await team.reply([open.correlation, { score: 1 }]);
      await untilLetters(1);
      await until(async () => (await ns.count(`caseline.tasks where status in ('started', 'completing')`)) === 0);
      const state = () =>
        Promise.all(
          ['dead_letters', `history where case_id <> '${awaiting.id}'`].map((rows) => ns.count(`caseline.${rows}`)),
        );
      const before = await state();

      await ns.stopProcesses();
      rmSync(brokenMarker);
      await team.reply([awaiting.correlation, { score: 7 }]);
      const rewind = { groupId: replyGroup, topic: team.topicOf('replies'), earliest: true };
      await withAdmin(ns.kafka, (admin) =>
        until(() =>
          admin.resetOffsets(rewind).then(
            () => true,
            () => false,
          ),
        ),
      );
      ({ api } = await ns.serve());
      await untilRepliesAreRead();

      expect((await api.completed(awaiting.id)).dossier.score).toBe(7);
      expect(await scoresOf([open, discarded])).toEqual([{ score: null }]);
      expect(await state()).toEqual(before);
    });
  });
});
