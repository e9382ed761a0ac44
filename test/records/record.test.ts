import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BpmnError } from '../../sdk/index.js';
import { caseEventOf } from '../../store/events/case-events.js';
import { currentEpoch } from '../../store/events/epoch.js';
import { readEntries, selectCases } from '../../store/events/history-pages.js';
import { inputOutput, model, multiInstance, text } from '../engine/model-builder.js';
import { Dice } from '../engine/random/dice.js';
import { type Api, taskAt, taskPath, waiting } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { examplesOf } from '../support/manual.js';
import { scriptedHandlers } from '../support/scripted-handlers.js';
import { startVerified } from '../support/verified.js';
import { allOf, timelineOf } from './pages.js';
import { randomJson, varied } from './random-json.js';
import { replay } from './replay.js';

const script = scriptedHandlers({ score: {}, pay: {}, ship: {} });
let server: Awaited<ReturnType<typeof startVerified>>;
let [api, anna, bert, applicant]: Api[] = [];

beforeAll(async () => {
  server = await startVerified({ tasks: script.tasks });
  api = server.api;
  [anna, bert] = await Promise.all(['anna', 'bert'].map((user) => api.as(user, { roles: ['case-worker'] })));
  applicant = await api.as('zoe', { roles: [] });
  await api.deploy(model('plain').userTask('review', { name: 'Review' }).end());
});
afterAll(() => server.stop());

const comment = (by: Api, { id }, body: object, headers = {}) => by.post(`/v1/cases/${id}/comments`, body, headers);
const logOf = async (found) =>
  (await allOf(api, found, 'timeline')).filter(({ type }) => type === 'Logged').map(({ text }) => text);

describe('the timeline', () => {
  test('tells who did what by the names in the model, and reads alike at any page size', async () => {
    await api.deploy(model('checks').task('check', { name: 'Check\n the  form' }).end());
    const claim = model('claim').call('call', 'checks').serviceTask('score', { name: 'Score' });
    await api.deploy(claim.userTask('review', { name: 'Review ${who}' }).end('end', undefined, { name: 'Paid' }));
    const found = await anna.run('claim', { who: 'Zoe' });
    await comment(bert, found, { text: 'Mine.' });
    await comment(anna, found, { text: 'Yours.' });
    await anna.post(taskPath(found, 'review', 'assign'), { assignee: 'bert' });
    await bert.complete(found, 'review');
    await comment(bert, found, { text: 'Done.' });

    const entries = await allOf(api, found, 'timeline');

    expect(entries.map(({ text }) => text)).toEqual([
      'The case was started by anna.',
      '"Check the form" was completed.',
      '"call" was completed.',
      '"Score" was completed.',
      '"Review Zoe" was opened.',
      'Mine.',
      'Yours.',
      '"Review Zoe" was assigned to bert by anna.',
      '"Review Zoe" was completed by bert.',
      '"Paid" was reached.',
      'The case was completed.',
      'Done.',
    ]);
    expect(entries[8]).toMatchObject({ actor: 'bert', elementId: 'review', taskId: taskAt(found, 'review').id });
    for (const limit of ['1', '2', '5']) expect(await allOf(api, found, 'timeline', { limit })).toEqual(entries);
  });

  test('shows an applicant what is public and their own doings, and no name of the staff', async () => {
    const logs = { name: 'Fraud check', 'caseline:log': 'Looks odd.', 'caseline:publicLog': 'We have checked it.' };
    const amend = { name: 'Amend', 'camunda:assignee': 'zoe', 'caseline:publicLog': 'Thank you.' };
    await api.deploy(model('permit').userTask('fraud', logs).userTask('amend', amend).end());
    const found = await anna.run('permit', {}, { metadata: { people: { applicant: ['zoe'] } } });
    await comment(anna, found, { text: 'Between us.' });
    await applicant.complete(await bert.complete(found, 'fraud'), 'amend');
    await comment(anna, found, { text: 'Granted.', visibility: 'public' });

    const seen = await allOf(applicant, found, 'timeline', { limit: '2' });

    expect(seen.map(({ actor, text }) => [actor, text])).toEqual([
      [null, 'The case was started.'],
      [null, 'We have checked it.'],
      ['zoe', '"Amend" was completed by zoe.'],
      [null, 'Thank you.'],
      [null, 'The case was completed.'],
      ['anna', 'Granted.'],
    ]);
    expect(JSON.stringify(seen)).not.toMatch(/bert|fraud/i);
    expect((await allOf(applicant, found, 'comments')).map(({ text }) => text)).toEqual(['Granted.']);
    expect((await applicant.call('GET', `/v1/cases/${found.id}/trace`)).status).toBe(403);
  });

  test('is printed as lines that cannot steer a terminal', async () => {
    const found = await anna.run('plain');
    await comment(anna, found, { text: 'Two\nlines\u001b[2J' });

    const { stdout } = await runCli(['case', 'timeline', found.id], {
      CASELINE_URL: api.url,
      CASELINE_TOKEN: api.token,
    });

    expect(stdout.trimEnd().split('\n').at(-1)).toMatch(/^\S+Z {2}anna commented: Two lines \[2J$/);
  });

  test.each(['timeline?cursor=7', 'trace?path=address', 'trace?path=/a~2'])('%s is refused', async (query) => {
    const { id } = await api.run('plain');

    expect((await api.call('GET', `/v1/cases/${id}/${query}`)).body.code).toBe('REQUEST_INVALID');
  });
});

describe('the process log', () => {
  test("has a model's lines, which see the element's result, and none for a blank or a stretch that failed", async () => {
    const logged = model('logged', { 'caseline:log': 'All done.' })
      .userTask('review', { 'caseline:log': '= "Rated " + rating' })
      .task('quiet', { 'caseline:log': '= if rating = "bad" then "Oh." else null' })
      .task('after', { 'caseline:log': 'Fee ${fee}' });
    await api.deploy(logged.end());
    const found = await api.complete(await api.run('logged'), 'review', { rating: 'good' });
    expect([found.incidents[0].message, await logOf(found)]).toEqual([expect.stringContaining('caseline:log'), []]);

    await api.post(`/v1/cases/${found.id}/edit`, { dossier: { fee: 5 } }, waiting);
    await api.post(`/v1/incidents/${found.incidents[0].id}/retry`, {}, waiting);

    expect(await logOf(found)).toEqual(['Rated good', 'Fee 5', 'All done.']);
  });

  test.each(['serviceTask', 'inlineTask'])("has a %s's lines once, those of the attempt that counted", async (kind) => {
    script.does.pay = ({ log, attempt }) => log(`Paid in attempt ${attempt}.`);
    script.does.ship = ({ log, attempt }) => {
      log(`Sold out in attempt ${attempt}.`, { visibility: 'public' });
      throw attempt === 1 ? new Error('No answer.') : new BpmnError('SOLD_OUT');
    };
    await api.deploy(model(kind)[kind]('pay')[kind]('ship').boundary('none', 'ship', { error: 'SOLD_OUT' }).end());

    const entries = await allOf(api, await api.run(kind), 'timeline');

    expect(entries.filter(({ type }) => type === 'Logged')).toMatchObject([
      { text: `Paid in attempt ${kind === 'inlineTask' ? 2 : 1}.`, elementId: 'pay', visibility: 'internal' },
      { text: 'Sold out in attempt 2.', elementId: 'ship', visibility: 'public' },
    ]);
  });

  test('has one line for each instance of a parallel multi-instance of inline tasks', async () => {
    script.does.pay = ({ log, dossier }) => log(`Paid ${dossier.loopCounter}.`);
    script.does.ship = ({ log }) => log('Shipped.');
    const loop = multiInstance({}, text('loopCardinality', '4'));
    const each = (inside) => inside.inlineTask('pay', { 'camunda:asyncBefore': 'true' });
    await api.deploy(model('many').subProcess('each', each, {}, loop).inlineTask('ship').end());

    const log = await logOf(await api.run('many'));

    expect(log.sort()).toEqual(['Paid 0.', 'Paid 1.', 'Paid 2.', 'Paid 3.', 'Shipped.']);
  });

  test('never fails a handler: what is too long is cut, and what is too many is counted', async () => {
    script.does.score = ({ log }) => {
      log(`\0\ud800${'x'.repeat(1e6)}`);
      for (let count = 0; count < 30; count++) log('Again.');
    };
    await api.deploy(model('chatty').serviceTask('score').end());

    const log = await logOf(await api.run('chatty'));

    expect(log[0]).toBe(` \ufffd${'x'.repeat(997)}…`);
    expect(log.slice(19)).toEqual(['Again.', 'Entries left out: 11. A handler may add 20 in one call.']);
  });

  test('is on no case event and not in the history, and neither is the trace', async () => {
    await api.deploy(model('secretive').task('note', { 'caseline:log': 'It is ${word}.' }).end());
    const found = await api.run('secretive', { word: 'hunter2' });
    const { store } = server;

    const { value: unread } = await selectCases(store.db, { caseId: found.id }).next();
    const { entries } = await readEntries(store.db, store.models, unread);
    const about = { epoch: await currentEpoch(store.db), republished: false };
    const published = entries.map((entry) => caseEventOf(store, entry, about).payload).join();

    expect(await logOf(found)).toEqual(['It is hunter2.']);
    for (const shown of [published, JSON.stringify(await api.steps(found.id))]) {
      expect(shown).toContain('Logged');
      expect(shown).not.toContain('hunter2');
    }
  });

  test('the model in the manual logs what the manual says', async () => {
    const task = examplesOf('docs/reference/cases.md', 'xml').find((block) => block.includes('caseline:log'));
    await api.deploy(model('manual').raw(task).to('decide').end());

    const found = await api.complete(await api.run('manual'), 'decide', { approved: true, score: 7 });

    expect(await logOf(found)).toEqual(['Decided with a score of 7.', 'Your permit is granted.']);
  });
});

describe('the trace', () => {
  test('says of each field who changed it and where, and can be narrowed to a path', async () => {
    script.does.score = () => ({ score: 7 });
    script.does.pay = () => ({ paid: true });
    const traced = model('traced')
      .serviceTask('score')
      .userTask('review', { name: 'Review' })
      .expression('fee', '${score * 2}', 'fee')
      .inlineTask('pay')
      .receiveTask('photo');
    await api.deploy(traced.expression('tidy', '${execution.removeVariable("score")}').userTask('rest'));
    const found = await anna.run('traced', { address: { street: 'Quay', no: 1 }, addressee: 'Zoe' });
    await bert.complete(found, 'review', { address: { street: 'Dock', no: 1 }, score: 7 });
    await api.post(`/v1/cases/${found.id}/edit`, { dossier: { address: { street: 'Dock', no: 2 } } }, waiting);
    await anna.message(found, 'photo', { photo: null });
    const lines = async (query) =>
      (await allOf(api, found, 'trace', query)).map(
        (each) => `${each.op} ${each.path} ${each.actor} ${each.elementId}`,
      );

    expect(await lines({ limit: '2' })).toEqual([
      'add /address anna null',
      'add /addressee anna null',
      'add /score automatic-user score',
      'replace /address/street bert review',
      'add /fee automatic-user fee',
      'add /paid automatic-user pay',
      'replace /address/no admin null',
      'add /photo anna photo',
      'remove /score anna tidy',
    ]);
    expect(await lines({ path: '/address' })).toHaveLength(3);
    expect(await allOf(api, found, 'trace', { path: '/address/street' })).toMatchObject([
      { path: '/address', after: { street: 'Quay' } },
      { before: 'Quay', after: 'Dock', elementName: 'Review', taskId: taskAt(found, 'review').id },
    ]);
  });

  test.each([1, 2, 3])('seed %i: replayed, it gives the dossier after each of many random changes', async (seed) => {
    const dice = new Dice(seed);
    const vary = (dossier) => Object.fromEntries(['a', 'b/c'].map((name) => [name, varied(dice, dossier[name])]));
    script.does.score = script.does.pay = ({ dossier }) => (dice.oneIn(6) ? Promise.reject('Again.') : vary(dossier));
    const drawn = model('random')
      .userTask('edit', {}, inputOutput({}, { copy: '${a}' }))
      .serviceTask('score')
      .expression('drop', '${execution.removeVariable("copy")}');
    await api.deploy(drawn.inlineTask('pay').to('edit'));
    let found = await api.run('random', { a: randomJson(dice), 'b/c': randomJson(dice) });

    for (let round = 0; round < 8; round++) {
      const dossier = vary(found.dossier);
      if (found.incidents[0]) found = await api.post(`/v1/incidents/${found.incidents[0].id}/retry`, {}, waiting);
      else if (dice.oneIn(3)) found = await api.post(`/v1/cases/${found.id}/edit`, { dossier }, waiting);
      else if (dice.oneIn(2)) {
        const headers = { ...waiting, 'if-match': '*' };
        found = (await api.call('PATCH', `/v1/cases/${found.id}/dossier`, { extra: dossier.a }, headers)).body;
      } else found = await api.complete(found, 'edit', dossier);

      expect(replay({}, await allOf(api, found, 'trace', { limit: '17' }))).toEqual(found.dossier);
    }
  });

  const sizeOfTrace = async ({ id }) => {
    const sql = 'select sum(length(trace::text))::int as bytes from caseline.history where case_id = $1';
    return (await server.store.db.query(sql, [id]))[0].bytes;
  };

  test('of a multi-instance that grows a list takes room for each item, not for each list', async () => {
    const loop = multiInstance({ isSequential: 'true' }, text('loopCardinality', '1000'));
    const grow =
      '<extensionElements><zeebe:script expression="= append(list, loopCounter)" resultVariable="list"/></extensionElements>';
    await api.deploy(
      model('growing')
        .element('scriptTask', 'grow', {}, grow + loop)
        .end(),
    );

    const found = await api.run('growing', { list: [] });

    const trace = await allOf(api, found, 'trace', { limit: '1000' });
    expect(trace.at(-1)).toMatchObject({ op: 'add', path: '/list/999', elementId: 'grow' });
    expect(replay({}, trace)).toEqual(found.dossier);
    expect(await sizeOfTrace(found)).toBeLessThan(1000 * 120);
  });

  test('of a loop that rewrites a large text without waiting is bounded, and still gives the dossier', async () => {
    const loop = multiInstance({ isSequential: 'true' }, text('loopCardinality', '200'));
    const rewrite = { 'camunda:expression': '${base}${loopCounter}', 'camunda:resultVariable': 'page' };
    await api.deploy(model('rewriting').element('serviceTask', 'write', rewrite, loop).end());

    const found = await api.run('rewriting', { base: 'x'.repeat(100_000) });

    expect(found.dossier.page).toMatch(/x199$/);
    expect(replay({}, await allOf(api, found, 'trace'))).toEqual(found.dossier);
    expect(await sizeOfTrace(found)).toBeLessThan(2_000_000);
  });

  test('ends a page early when its changes are large', async () => {
    const found = await api.run('plain');
    for (const letter of 'abcdefg') {
      await api.post(`/v1/cases/${found.id}/edit`, { dossier: { page: letter.repeat(500_000) } }, waiting);
    }

    expect((await api.get(`/v1/cases/${found.id}/trace`)).items).toHaveLength(5);
    expect(await allOf(api, found, 'trace')).toHaveLength(7);
  });
});

describe('a comment', () => {
  test('is added once for its key, at once, while another person holds the case and it is paused', async () => {
    const found = await api.run('plain');
    await bert.post(taskPath(found, 'review', 'start'));
    await api.post(`/v1/cases/${found.id}/pause`, {}, waiting);
    const send = () => comment(anna, found, { text: 'Call me.' }, { 'idempotency-key': 'one' });

    const [first, repeat] = await Promise.all([send(), send()]);

    expect(first).toMatchObject({ caseId: found.id, author: 'anna', text: 'Call me.', visibility: 'internal' });
    expect(repeat).toEqual(first);
    expect(await allOf(bert, found, 'comments')).toEqual([first]);
  });

  test('can be removed by its author or an admin, which leaves a note in the timeline', async () => {
    const found = await api.complete(await api.run('plain'), 'review');
    const [one, two, three] = await Promise.all(['1', '2', '3'].map((text) => comment(anna, found, { text })));
    const remove = (by: Api, { id }, { id: caseId } = found) => by.verdict(`/v1/cases/${caseId}/comments/${id}/remove`);

    expect(await remove(bert, one)).toBe('403 NOT_ALLOWED');
    expect(await remove(anna, one, await api.run('plain'))).toBe('404 COMMENT_NOT_FOUND');
    expect([await remove(anna, one), await remove(api, one), await remove(api, two)]).toEqual(['200', '200', '200']);

    expect(await allOf(api, found, 'comments', { limit: '1' })).toEqual([three]);
    expect((await timelineOf(api, found)).slice(-3).sort()).toEqual([
      '3',
      'A comment by anna was removed by admin.',
      'A comment by anna was removed by anna.',
    ]);
  });

  test.each([{ text: ' \n' }, { text: 'x'.repeat(10_001) }, { text: 'x', visibility: 'all' }])(
    'that is blank, too long or for nobody is refused (%#)',
    async (body) => {
      expect(await anna.verdict(`/v1/cases/${(await api.run('plain')).id}/comments`, body)).toBe('400 REQUEST_INVALID');
    },
  );
});
