import { afterAll, describe, expect, test } from 'vitest';
import { changeCases } from '../../store/cases/change-cases.js';
import { startCase } from '../../store/cases/start-case.js';
import { correlate } from '../../store/messages/correlate.js';
import { post } from '../../store/messages/post.js';
import { extensions, ioMapping, model, multiInstance, NON_INTERRUPTING, tag } from '../engine/model-builder.js';
import { inParallel, taskPath, waiting } from '../support/api.js';
import { until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const { api, store, stop } = await startVerified({}, { CASELINE_BATCH_PAGE_SIZE: '3' });
afterAll(stop);

const send = (name: string, correlationKey?: unknown, payload = {}, more = {}) =>
  api.post('/v1/messages', { name, correlationKey, payload, ...more }, waiting);
const signal = (name: string, more = {}) => api.post('/v1/signals', { name, ...more }, waiting);
const run = (type: string, businessKey: string, dossier = {}) => api.run(type, dossier, { businessKey });
const read = ({ id }) => api.get(`/v1/cases/${id}`, waiting);
const casesOf = async (type: string) => (await api.get(`/v1/cases?type=${type}`)).items.toReversed();
const openIn = ({ tasks }) => tasks.map(({ elementId }) => elementId);
const messageWhen = ({ messageId }, status: string) =>
  until(
    () => api.get(`/v1/messages/${messageId}`),
    (seen) => seen.status === status,
  );
const fatesOf = async (key: string) =>
  (await api.get(`/v1/messages?correlationKey=${key}`)).items
    .toReversed()
    .map(({ status, reason }) => [status, reason].filter(Boolean).join(' '));

const makeTimersDue = (db, { id }) =>
  db.query(
    `with timers as (update caseline.timers set due_at = now() where case_id = $1)
     update caseline.cases set process = regexp_replace(process::text, '"dueAt": \\d+', '"dueAt": 0')::jsonb where id = $1`,
    [id],
  );

/** Posts them in one transaction, as a batch from a topic would. */
const postAll = (sendings) =>
  changeCases(store, [], (transaction) => {
    for (const each of sendings)
      post(transaction, { actor: 'test', lane: 'normal' }, { kind: 'message', payload: {}, ...each });
  });

/** Adds the variable `n` to the text `seen`. */
const note = (builder, id: string) => builder.expression(id, '${seen.concat(n)}', 'seen');

/** Takes items until it is told that they are done. */
function collector(id: string) {
  const builder = model(id).parallel('fork').exclusive('again').element('eventBasedGateway', 'next');
  note(builder.catchEvent('item', { message: 'item' }), 'add').to('again');
  builder.from('next').catchEvent('done', { message: 'done' }).userTask('check');
  return builder.from('fork').userTask('side');
}

describe('a message with a key', async () => {
  await api.deploy(model('payment').receiveTask('wait', 'paid').userTask('ship'));

  test('reaches the case with that business key, once for each id', async () => {
    const [one, other] = [await run('payment', 'a1'), await run('payment', 'a2')];
    expect(one.subscriptions).toEqual([{ elementId: 'wait', kind: 'message', name: 'paid', correlationKey: 'a1' }]);

    for (const amount of [7, 8]) {
      expect(await send('paid', 'a1', { amount }, { id: 'm' })).toMatchObject({ id: one.id, dossier: { amount: 7 } });
    }
    expect([await fatesOf('a1'), openIn(await read(other))]).toEqual([['delivered'], []]);
  });

  test('goes to the oldest subscription, and the next to the next', async () => {
    const cases = [await run('payment', 'b'), await run('payment', 'b'), await run('payment', 'b')];
    await Promise.all([send('paid', 'b'), send('paid', 'b')]);
    expect((await Promise.all(cases.map(read))).map(openIn)).toEqual([['ship'], ['ship'], []]);
  });

  test('is buffered until a case waits for it', async () => {
    expect(await send('paid', 'c', { n: 1 })).toMatchObject({ status: 'buffered', reason: 'NOT_AWAITED' });
    await send('paid', 'c', { n: 2 });

    expect([(await run('payment', 'c')).dossier, await fatesOf('c')]).toEqual([
      { n: 1 },
      ['delivered', 'buffered NOT_AWAITED'],
    ]);
  });

  test('expires, and can be sent again once', async () => {
    const sent = await send('paid', 'd', { n: 1 }, { ttl: 1 });
    expect(await api.verdict(`/v1/messages/${sent.messageId}/resend`)).toBe('409 MESSAGE_NOT_LOST');
    expect(await messageWhen(sent, 'expired')).toMatchObject({ reason: 'NOT_AWAITED', payload: { n: 1 } });
    const cases = [await run('payment', 'd'), await run('payment', 'd')];

    for (const _ of cases) await api.post(`/v1/messages/${sent.messageId}/resend`, {}, waiting);
    expect((await Promise.all(cases.map(read))).map(openIn)).toEqual([['ship'], []]);
  });

  test('with no time to live is unmatched, unless a case waits for it', async () => {
    expect(await send('paid', 'e', {}, { ttl: 0 })).toMatchObject({ status: 'unmatched', reason: 'NOT_AWAITED' });
    expect(openIn(await run('payment', 'e'))).toEqual([]);
    expect(openIn(await send('paid', 'e', {}, { ttl: 0 }))).toEqual(['ship']);
  });

  test('without a key reaches no case that runs', async () => {
    await run('payment', 'f');
    expect(await send('paid')).toMatchObject({ status: 'unmatched', reason: 'NO_CORRELATION_KEY' });
  });

  test('is passed on by a case that has ceased to wait for it', async () => {
    const [paused, other] = [await run('payment', 'g'), await run('payment', 'g')];
    await api.post(`/v1/cases/${paused.id}/pause`, {}, waiting);
    expect((await send('paid', 'g')).parked).toMatchObject([{ name: 'paid', reason: 'CASE_PAUSED' }]);
    expect(await fatesOf('g')).toEqual(['routed CASE_PAUSED']);

    await api.post(`/v1/cases/${paused.id}/cancel`, {}, waiting);
    expect(openIn(await read(other))).toEqual(['ship']);
  });

  test('that an operator discards makes way for the next', async () => {
    const { id } = await run('payment', 'h');
    await api.post(`/v1/cases/${id}/pause`, {}, waiting);
    const { parked } = await send('paid', 'h', { n: 1 });
    await send('paid', 'h', { n: 2 });

    await api.post(`/v1/cases/${id}/commands/${parked[0].id}/discard`, {}, waiting);
    expect((await api.post(`/v1/cases/${id}/resume`, {}, waiting)).dossier).toEqual({ n: 2 });
    expect(await fatesOf('h')).toEqual(['discarded', 'delivered']);
  });

  test('can be discarded from the buffer, but not once a case has it', async () => {
    const [first, second] = [await send('paid', 'j', { n: 1 }), await send('paid', 'j', { n: 2 })];
    await api.post(`/v1/messages/${first.messageId}/discard`);

    expect((await run('payment', 'j')).dossier).toEqual({ n: 2 });
    expect(await api.verdict(`/v1/messages/${second.messageId}/discard`)).toBe('409 MESSAGE_NOT_BUFFERED');
  });

  test('and one with a case id are listed alike', async () => {
    const found = await run('payment', 'i');
    await api.message(found, 'early');
    await api.message(found, 'late', {}, { ttl: 0 });
    await api.message(found, 'paid');

    expect((await api.get(`/v1/messages?caseId=${found.id}`)).items).toMatchObject([
      { name: 'paid', status: 'delivered', reason: null },
      { name: 'late', status: 'expired', reason: 'NOT_AWAITED' },
      { name: 'early', status: 'buffered', reason: 'NOT_AWAITED' },
    ]);
  });

  test('is listed only for operators', async () => {
    expect((await (await api.as('clerk')).call('GET', '/v1/messages')).status).toBe(403);
  });
});

describe("the model's key expression", () => {
  test('tells the instances of a multi-instance apart, and a number counts as its text', async () => {
    const each = multiInstance({ 'camunda:collection': '${parcels}', 'camunda:elementVariable': 'parcel' });
    const wait = (inside) =>
      inside.catchEvent('wait', { message: 'scanned' }, { 'caseline:correlationKey': '${parcel}' });
    await api.deploy(model('parcels').subProcess('each', wait, {}, each).end());
    await send('scanned', '101');
    await api.run('parcels', { parcels: [101, 102, 103] });

    expect((await send('scanned', 103)).subscriptions).toMatchObject([{ correlationKey: '102' }]);
  });

  test("is read in Camunda 8's spelling, and is an incident if it gives no key", async () => {
    const subscription = extensions(tag('zeebe:subscription', { correlationKey: '= order.id' }));
    const xml = model('zeebe').receiveTask('wait', 'booked').xml().replace('</message>', `${subscription}$&`);
    await api.post('/v1/deployments', xml);
    await api.run('zeebe', { order: { id: 'o-1' } });

    expect((await send('booked', 'o-1')).status).toBe('completed');
    expect((await api.run('zeebe')).incidents[0].message).toMatch(/correlation key of "wait" failed: it gave null/);
  });

  test('may differ from one wait to the next', async () => {
    const builder = model('keys').catchEvent('a', { message: 'step' });
    await api.deploy(builder.catchEvent('b', { message: 'step' }, { 'caseline:correlationKey': '${next}' }).end());
    await send('step', 'k2');
    await send('step', 'k1', { next: 'k2' });

    expect((await run('keys', 'k1')).status).toBe('completed');
  });
});

describe('messages with one key keep their order', async () => {
  await api.deploy(collector('collector'));
  const sendAll = async (key: string, count: number) => {
    for (let n = 0; n < count; n++)
      await api.post('/v1/messages', { name: 'item', correlationKey: key, payload: { n: `${n},` } });
    await api.post('/v1/messages', { name: 'done', correlationKey: key });
    return Array.from({ length: count }, (_, n) => `${n},`).join('');
  };

  test('from the buffer, over more than one transaction', async () => {
    const seen = await sendAll('o1', 40);
    const { id } = await run('collector', 'o1', { seen: '' });
    expect((await api.caseWhen(id, (found) => openIn(found).includes('check'))).dossier.seen).toBe(seen);
  });

  test('behind the lock', async () => {
    const found = await run('collector', 'o2', { seen: '' });
    await api.post(taskPath(found, 'side', 'start'));
    const seen = await sendAll('o2', 3);
    await api.caseWhen(found.id, ({ parked }) => parked.length === 2);

    expect(await api.complete(found, 'side')).toMatchObject({ tasks: [{ elementId: 'check' }], dossier: { seen } });
  });

  test('before a timer that fell due after them', async () => {
    const builder = model('deadline').parallel('fork').userTask('side').from('fork').userTask('ask');
    builder.boundary('answered', 'ask', { message: 'answer' }).userTask('inTime');
    await api.deploy(builder.boundary('late', 'ask', { duration: 'P1D' }).userTask('tooLate'));
    const found = await run('deadline', 'o3');
    await api.post(taskPath(found, 'side', 'start'));
    await send('answer', 'o3');
    await makeTimersDue(store.db, found);
    await api.caseWhen(found.id, ({ parked }) => parked.length === 2);

    expect(openIn(await api.complete(found, 'side'))).toEqual(['inTime']);
  });

  test('before a timer, even while the commands lag behind', async () => {
    const found = await run('deadline', 'o5');
    await changeCases(store, [], async (transaction) => {
      post(
        transaction,
        { actor: 'test', lane: 'normal' },
        { kind: 'message', name: 'answer', correlationKey: 'o5', payload: {} },
      );
      await correlate(transaction);
      transaction.outgoing.length = 0;
      await makeTimersDue(transaction.tx, found);
    });

    expect([openIn(await read(found)), await api.story(found, /Fired|Refused/)]).toEqual([['side', 'inTime'], []]);
  });

  test('before a timer that falls due as a pause ends', async () => {
    const found = await run('deadline', 'o6');
    await api.post('/v1/case-types/deadline/pause');
    await send('answer', 'o6');
    await store.db.transaction(async (tx) => {
      await tx.query('update caseline.pauses set resumed_at = now(), resumed_by = paused_by');
      await makeTimersDue(tx, found);
    });

    expect(openIn(await api.caseWhen(found.id, ({ parked }) => parked.length === 0))).toEqual(['side', 'inTime']);
  });

  test('when a request to take the last one comes before the case has worked off the others', async () => {
    const items = Array.from({ length: 60 }, (_, n) => ({
      name: 'item',
      correlationKey: 'o7',
      payload: { n: `${n},` },
    }));
    await postAll(items);
    const cause = { actor: 'test', lane: 'normal' };
    const { id } = await changeCases(store, [], async (transaction) => {
      const started = await startCase(cause, { type: 'collector', businessKey: 'o7', dossier: { seen: '' } }).perform(
        transaction,
      );
      await correlate(transaction);
      transaction.outgoing.length = 0;
      return started;
    });

    await send('done', 'o7');

    const found = await api.caseWhen(id, (seen) => openIn(seen).includes('check'));
    expect(found.dossier.seen).toBe(items.map(({ payload }) => payload.n).join(''));
  });

  test('for an event that does not interrupt', async () => {
    const builder = model('notes').userTask('work').boundary('noted', 'work', { message: 'note' }, NON_INTERRUPTING);
    await api.deploy(note(builder, 'add'));
    for (const n of 'ab') await send('note', 'o4', { n });
    await run('notes', 'o4', { seen: '' });

    expect((await send('note', 'o4', { n: 'c' })).dossier.seen).toBe('abc');
  });
});

describe('a message start event', () => {
  test('starts one case for a key, which takes the messages that follow', async () => {
    const builder = model('basket').startsOn({ message: 'added' }).userTask('checkout');
    await api.deploy(builder.boundary('more', 'checkout', { message: 'added' }, NON_INTERRUPTING).end());

    await inParallel(10, 10, (n) => send('added', 's1', { n }));

    const [found, ...others] = await casesOf('basket');
    expect([found.businessKey, others, (await api.story(found, /MessageReceived/)).length]).toEqual(['s1', [], 9]);
  });

  test('starts the next case when the one with its key has ended', async () => {
    await api.deploy(model('visit').startsOn({ message: 'arrived' }).userTask('serve').end());
    const first = await send('arrived', 's2', { n: 1 });
    for (const n of [2, 3]) await send('arrived', 's2', { n });
    expect(await fatesOf('s2')).toEqual(['delivered', ...Array(2).fill('buffered BUSINESS_KEY_IN_USE')]);

    await api.complete(first, 'serve');

    const cases = await Promise.all((await casesOf('visit')).map(read));
    expect(cases.map(({ status, dossier }) => `${status} ${dossier.n}`)).toEqual(['completed 1', 'active 2']);
  });

  test('starts a case for each message without a key, in each type whose latest version has it', async () => {
    for (const type of ['left', 'right', 'gone'])
      await api.deploy(model(type).startsOn({ message: 'ping' }).userTask('a'));
    await api.deploy(model('gone').userTask('a'));
    await Promise.all([send('ping'), send('ping')]);

    const counts = await Promise.all(['left', 'right', 'gone'].map(async (type) => (await casesOf(type)).length));
    expect(counts).toEqual([2, 2, 0]);
  });

  test('that a later version adds starts its case when that of the earlier version ends', async () => {
    await api.deploy(model('grown').userTask('serve').end());
    const old = await run('grown', 's3');
    await api.deploy(model('grown').startsOn({ message: 'came' }).userTask('serve').end());
    await send('came', 's3');

    await api.complete(old, 'serve');
    expect(await fatesOf('s3')).toEqual(['delivered']);
  });

  test('starts a case for each of a burst with one key, even with no time to live', async () => {
    await api.deploy(model('blink').startsOn({ message: 'flash' }).end());
    await postAll(Array(40).fill({ name: 'flash', correlationKey: 's4', ttlMs: 0 }));

    await until(async () => !(await fatesOf('s4')).some((fate) => fate.startsWith('buffered')));
    expect(await fatesOf('s4')).toEqual(Array(40).fill('delivered'));
  });

  test('whose name needs a variable is refused', async () => {
    const xml = model('vague').startsOn({ message: '${name}' }).end().xml();
    expect(await api.verdict('/v1/deployments', xml)).toBe('422 MODEL_INVALID');
  });
});

test('cases talk to each other by the messages that they throw, even without a business key', async () => {
  const inputs = (sources) => extensions(ioMapping(sources));
  const asks = model('asker').throwEvent('ask', { message: 'question' }, {}, inputs({ number: '= number' }));
  await api.deploy(asks.receiveTask('wait', 'reply').end());
  const answers = model('answerer').startsOn({ message: 'question' });
  await api.deploy(answers.end('answer', { message: 'reply' }, {}, inputs({ double: '= number * 2' })));

  expect(await api.run('asker', { number: 21, secret: 1 })).toMatchObject({
    status: 'completed',
    dossier: { double: 42 },
  });
  expect((await read((await casesOf('answerer'))[0])).dossier).toEqual({ number: 21 });
});

describe('a signal', () => {
  const heard = (found) => api.story(found, /SignalReceived/).then(({ length }) => length);
  const listener = (id: string, name: string) =>
    note(model(id).exclusive('again').catchEvent('hear', { signal: name }), 'add').to('again');

  test('reaches each waiting case once and in order, page by page, and starts cases that do not get it again', async () => {
    await api.deploy(listener('hearer', 'tick'));
    await api.deploy(model('ticked').startsOn({ signal: 'tick' }).catchEvent('next', { signal: 'tick' }).end());
    const cases = await inParallel(7, 7, () => api.run('hearer', { seen: '' }));

    const sent = [];
    for (const n of 'ab') sent.push(await signal('tick', { payload: { n } }));
    expect(await messageWhen(sent[0], 'delivered')).toMatchObject({ reached: 8 });
    await messageWhen(sent[1], 'delivered');

    expect((await Promise.all(cases.map(read))).map(({ dossier }) => dossier.seen)).toEqual(Array(7).fill('ab'));
    expect(await heard((await casesOf('ticked'))[1])).toBe(0);
  });

  test('that nothing waits for is unmatched', async () => {
    expect(await messageWhen(await signal('void'), 'unmatched')).toMatchObject({ reason: 'NOT_AWAITED', reached: 0 });
  });

  test("with a key reaches all that key's cases and no other, and is buffered", async () => {
    await api.deploy(listener('keyed', 'alert'));
    await signal('alert', { correlationKey: 'x', payload: { n: 'a' } });
    const cases = [];
    for (const key of 'xxy') cases.push(await run('keyed', key, { seen: '' }));

    await messageWhen(await signal('alert', { correlationKey: 'x', payload: { n: 'b' } }), 'delivered');

    for (const { id } of cases.slice(0, 2)) await api.caseWhen(id, ({ dossier }) => dossier.n === 'b');
    expect((await Promise.all(cases.map(read))).map(({ dossier }) => dossier.seen)).toEqual(['ab', 'b', '']);
  });

  test('that a case throws reaches the others, and that case only once', async () => {
    const builder = model('caller').userTask('decide').throwEvent('call', { signal: 'halt' }).userTask('rest');
    await api.deploy(builder.eventSubprocess('on', { signal: 'halt' }, (inside) => inside.end('heard'), false));
    const [thrower, other] = [await api.run('caller'), await api.run('caller')];

    await api.complete(thrower, 'decide');

    await until(() => heard(other));
    const { items } = await api.get('/v1/messages?name=halt');
    expect([items, await heard(thrower)]).toMatchObject([[{ fromCaseId: thrower.id, reached: 1 }], 0]);
  });
});
