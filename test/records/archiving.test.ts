import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { projectOf } from '../../cli/project.js';
import { readSettings } from '../../cli/settings/settings.js';
import { parseRetention } from '../../engine/time/duration.js';
import { archiveCases } from '../../store/archiving/archive.js';
import { lacksHook, markHook, reportNeglect } from '../../store/archiving/hook-mark.js';
import { surveyCases } from '../../store/archiving/schedule.js';
import { sweep } from '../../store/archiving/sweep.js';
import { inSlice, slicesOf } from '../../store/database/slices.js';
import { keepDeadLetters } from '../../store/dead-letters/letters.js';
import { selectCases } from '../../store/events/history-pages.js';
import { republishPage } from '../../store/events/republish.js';
import type { Store } from '../../store/store.js';
import { extensions, ioMapping, model } from '../engine/model-builder.js';
import { type Api, waiting } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';
import { actMarked, markersFor, runMarkedCase } from './marked-case.js';
import { allOf, timelineOf } from './pages.js';
import { replay } from './replay.js';
import { columnsWith, untilListed, untilNowhere } from './scan.js';

let api: Api;
let store: Store;
let stop: () => Promise<void>;
let onExport: (record, context) => unknown;
const exported = [];
const booking = gate();
const exportsOf = ({ id }) => exported.filter((record) => record.id === id);

beforeAll(async () => {
  const beforeArchive = (record, context) => exported.push(record) && onExport(record, context);
  const env = { CASELINE_ARCHIVE_HOOK_TIMEOUT_MS: '2000', CASELINE_TASK_RETRY_DELAY_MS: '1' };
  ({ api, store, stop } = await startVerified(
    { tasks: { act: actMarked, book: () => booking.opened }, beforeArchive },
    env,
  ));
  for (const [type, retention] of Object.entries({ brief: '0', yearly: 'P1Y', kept: '' })) {
    await api.deploy(model(type, { 'camunda:historyTimeToLive': retention }).userTask('review').end());
  }
});
beforeEach(() => {
  onExport = () => {};
});
afterAll(() => stop());

const finish = async (type: string, more = {}) =>
  api.complete(await api.run(type, { name: 'Zoe' }, more), 'review', { approved: true });
const archived = ({ id }) => api.caseWhen(id, ({ archivedAt }) => archivedAt);
const retentionOf = ({ id }) => api.get(`/v1/cases/${id}/retention`);
const { signal: never } = new AbortController();
/** Sweeps by itself, since the processor rests long after each sweep. */
async function swept(found) {
  await archived(found);
  await until(async () => !(await sweep(store, never)) && !(await retentionOf(found)).hasCopiesLeft);
}
const hold = ({ id }) => api.post(`/v1/cases/${id}/holds`, { reason: 'Smith v. Jones' });
const lift = ({ caseId, id }) => api.post(`/v1/cases/${caseId}/holds/${id}/lift`);
const untilPutOff = ({ id }) =>
  until(
    async () =>
      (await store.db.query('select 1 from caseline.archivals where case_id = $1 and try_at is null', [id]))[0],
  );
const withArchiving = (archiving: object) => ({ ...store, policy: { ...store.policy, archiving } });

describe('a finished case', () => {
  test('is exported whole when its retention ends, and keeps only its metadata, timeline and comments', async () => {
    const [lasting, forEver, active] = [await finish('yearly'), await finish('kept'), await api.run('brief')];
    const open = await api.run('brief', { name: 'Zoe' }, { businessKey: 'B-1', metadata: { title: 'A shed' } });
    await api.post(`/v1/cases/${open.id}/comments`, { text: 'Before.' });
    await api.complete(open, 'review', { approved: true });

    const found = await archived(open);

    const [record] = exportsOf(found);
    const kept = { id: found.id, status: 'completed', businessKey: 'B-1', metadata: { title: 'A shed' } };
    expect(record).toMatchObject({ ...kept, comments: [{ text: 'Before.' }], endedAt: expect.any(Date) });
    expect([record.dossier, replay({}, record.trace)]).toEqual(Array(2).fill({ name: 'Zoe', approved: true }));
    expect(found).toMatchObject({ ...kept, erasedAt: null });
    expect(found.dossier).toEqual({});
    await api.post(`/v1/cases/${found.id}/comments`, { text: 'After.' });
    const told = record.timeline.map(({ text }) => text);
    expect(await timelineOf(api, found)).toEqual([...told, 'The case was archived.', 'After.']);
    expect(await api.call('GET', `/v1/cases/${found.id}/trace`)).toMatchObject({
      status: 410,
      body: { code: 'CASE_ARCHIVED' },
    });

    const inAYear = new Date(lasting.updatedAt);
    inAYear.setUTCFullYear(inAYear.getUTCFullYear() + 1);
    expect(Math.abs(Date.parse((await retentionOf(lasting)).dueAt) - inAYear.getTime())).toBeLessThanOrEqual(
      86_400_000,
    );
    for (const other of [forEver, active])
      expect(await retentionOf(other)).toMatchObject({ dueAt: null, archivedAt: null });
    expect(exportsOf(lasting)).toEqual([]);
  });

  test('follows the setting as it is when its time comes, unless its model has a retention of its own', async () => {
    const [old, lasting] = [await finish('kept'), await finish('yearly')];
    const { dueAt } = await retentionOf(lasting);

    await surveyCases(withArchiving({ after: parseRetention('30') }));
    expect(Date.parse((await retentionOf(old)).dueAt) - Date.parse(old.updatedAt)).toBe(30 * 86_400_000);
    await surveyCases(withArchiving({ after: parseRetention('PT0S') }));

    // The running processor has no such setting.
    await until(async () => (await retentionOf(old)).dueAt === null);
    expect([(await retentionOf(old)).archivedAt, exportsOf(old), (await retentionOf(lasting)).dueAt]).toEqual([
      null,
      [],
      dueAt,
    ]);
  });

  test('can be archived ahead of its time, and an active one neither that nor erased', async () => {
    const [found, active] = [await finish('kept'), await api.run('kept')];

    for (const verb of ['archive', 'erase'])
      expect(await api.verdict(`/v1/cases/${active.id}/${verb}`)).toBe('409 CASE_ACTIVE');
    expect(await api.verdict(`/v1/cases/${found.id}/archive`)).toBe('202');

    await archived(found);
    expect(await api.verdict(`/v1/cases/${found.id}/archive`)).toBe('202');
    expect([exportsOf(found).length, (await timelineOf(api, found)).at(-1)]).toEqual([
      1,
      'The case was archived by admin.',
    ]);
  });
});

test('a case is not archived while an incident that has outlived it is open', async () => {
  const trip = model('trip', { 'camunda:historyTimeToLive': '0' }).serviceTask('book').undoneBy('unbook', 'book');
  await api.deploy(trip.end());
  const found = await api.start('trip');
  await api.caseWhen(found.id, ({ lock }) => lock);
  const placed = await hold(found);
  await api.post(`/v1/cases/${found.id}/cancel`, {}, waiting);
  booking.open();
  const { incidents } = await api.caseWhen(found.id, (each) => each.incidents.length > 0);

  await lift(placed);
  await untilPutOff(found);
  expect(await api.verdict(`/v1/cases/${found.id}/archive`)).toBe('409 CASE_HAS_INCIDENT');

  await api.post(`/v1/incidents/${incidents[0].id}/retry`);
  expect((await archived(found)).incidents).toEqual([]);
});

describe('the hook', () => {
  test('that fails raises one incident, keeps the case whole, holds up no other, and is tried until it succeeds', async () => {
    onExport = ({ businessKey }) => businessKey === 'bad' && Promise.reject(new Error('The vault is full.'));
    const [bad, good] = [await finish('brief', { businessKey: 'bad' }), await finish('brief')];
    await archived(good);
    await until(() => exportsOf(bad).length >= 3);

    const { incidents, dossier } = await api.get(`/v1/cases/${bad.id}`);
    expect(incidents).toMatchObject([
      { code: 'ARCHIVING_FAILED', message: expect.stringContaining('The vault is full.') },
    ]);
    expect(dossier).toEqual({ name: 'Zoe', approved: true });

    onExport = () => {};
    expect((await archived(bad)).incidents).toEqual([]);
  });

  test('that hangs is given up on, while cases go on', async () => {
    const signals = [];
    onExport = (_, { signal }) => signals.push(signal) === 1 && new Promise(() => {});
    const found = await finish('brief');
    await until(() => signals.length > 0);

    expect((await finish('kept')).status).toBe('completed');

    await archived(found);
    expect(signals.map((signal) => signal.reason?.message)).toEqual([
      'Its export did not end within 2000 ms.',
      undefined,
    ]);
    expect(await timelineOf(api, found)).toContain('An incident was raised (ARCHIVING_FAILED).');
  });

  test('is not gone round by a process that lacks it, which says so if nobody else comes', async () => {
    const slow = gate();
    onExport = () => slow.opened;
    const found = await finish('brief');
    await until(() => exportsOf(found).length > 0);
    const bare = withArchiving({});

    await markHook(store.db, undefined);
    await archiveCases(bare, [found.id]);
    await reportNeglect(bare);
    expect(await api.get(`/v1/cases/${found.id}`)).toMatchObject({ archivedAt: null, incidents: [] });

    await store.db.query(`update caseline.archivals set try_at = '2000-01-01' where case_id = $1`, [found.id]);
    await store.db.query(`update caseline.archive_hook set busy_until = '2000-01-01'`);
    await reportNeglect(bare);
    await reportNeglect(bare);
    expect((await api.get(`/v1/cases/${found.id}`)).incidents).toMatchObject([{ code: 'ARCHIVE_HOOK_NOT_LOADED' }]);

    slow.open();
    await archived(found);
    await markHook(store.db, null);
    expect(await lacksHook(bare, store.db)).toBe(false);
  });
});

describe('a legal hold', () => {
  test('keeps a case from being archived or erased and its comments from going, until the last is lifted', async () => {
    const open = await api.run('brief');
    const [first, second] = [await hold(open), await hold(open)];
    const comment = await api.post(`/v1/cases/${open.id}/comments`, { text: 'Evidence.' });
    await api.complete(open, 'review');
    await lift(first);
    await untilPutOff(open);

    for (const verb of ['archive', 'erase', `comments/${comment.id}/remove`]) {
      expect(await api.verdict(`/v1/cases/${open.id}/${verb}`)).toBe('409 CASE_ON_HOLD');
    }
    expect(exportsOf(open)).toEqual([]);
    expect((await retentionOf(open)).holds).toMatchObject([
      { reason: 'Smith v. Jones', placedBy: 'admin', liftedBy: 'admin' },
      { id: second.id, liftedAt: null },
    ]);

    expect(await lift(second)).toEqual(await lift(second));
    await archived(open);
    expect(await api.story(open, /Hold|Archived/)).toEqual([
      ...['HoldPlaced admin', 'HoldPlaced admin', 'HoldLifted admin', 'HoldLifted admin'],
      'CaseArchived automatic-user',
    ]);
  });

  test('that is placed while the case is being exported wins, and one that comes too late says so', async () => {
    let placed: { caseId: string; id: string; caseArchivedAt: string };
    onExport = async (record) => {
      placed ??= await hold(record);
    };
    const found = await finish('brief');
    await untilPutOff(found);
    expect([placed.caseArchivedAt, (await api.get(`/v1/cases/${found.id}`)).dossier.name]).toEqual([null, 'Zoe']);

    await lift(placed);
    const { archivedAt } = await archived(found);

    expect((await hold(found)).caseArchivedAt).toBe(archivedAt);
    expect(await api.verdict(`/v1/cases/${found.id}/erase`)).toBe('409 CASE_ON_HOLD');
  });
});

describe('in no column of any table', () => {
  test('is there data of an archived case', async () => {
    const { data, record } = markersFor('archived');
    const found = await runMarkedCase(api, 'archived', 'act');
    expect(await columnsWith(store.db, data)).toEqual(
      expect.arrayContaining([
        ...['cases.dossier', 'history.trace', 'idempotency_keys.reply', 'incidents.failure', 'messages.payload'],
        ...['tasks.draft', 'tasks.last_failure', 'tasks.supplied'],
      ]),
    );

    await api.post(`/v1/cases/${found.id}/archive`);
    await swept(found);

    // Without Kafka, the signal that it threw is dropped from the outbox on an interval.
    expect((await columnsWith(store.db, data)).filter((name) => name !== 'outbox.payload')).toEqual([]);
    expect(await timelineOf(api, found)).toEqual(
      expect.arrayContaining([`Scored ${record}`, expect.stringContaining(`"${record}" was added by`)]),
    );
    const [thrown] = (await api.get('/v1/messages?name=told-archived')).items;
    expect(await api.verdict(`/v1/messages/${thrown.messageId}/resend`)).toBe('410 CASE_ARCHIVED');
  });

  test('is there anything of an erased case, and nothing brings it back', async () => {
    const { data, record, user } = markersFor('erased');
    const found = await runMarkedCase(api, 'erased', 'act');
    await untilListed(store.db, record);
    expect(await columnsWith(store.db, record)).toEqual(
      expect.arrayContaining([
        ...['cases.business_key', 'cases.metadata', 'comments.text', 'history.steps', 'holds.reason', 'tasks.name'],
        ...['messages.correlation_key', 'messages.given_id', 'messages.name'],
      ]),
    );
    const erase = () => api.post(`/v1/cases/${found.id}/erase`, {}, { 'idempotency-key': 'erase' });

    const { value: republishing } = await selectCases(store.db, { caseId: found.id }).next();

    const { erasedAt, holds } = await erase();
    await swept(found);

    expect([erasedAt, holds]).toEqual([expect.any(String), []]);
    expect(await columnsWith(store.db, data)).toEqual([]);
    expect((await columnsWith(store.db, record)).filter((name) => !name.startsWith('listed_'))).toEqual([]);
    await untilNowhere(store.db, record);
    // The audit log goes on saying who called.
    await store.db.query('delete from caseline.outbox where topic = $1', [store.topology.audit.name]);
    expect(await columnsWith(store.db, user)).toEqual(['api_keys.user']);
    expect(await erase()).toMatchObject({ erasedAt, hasCopiesLeft: false });
    const { sent } = await republishPage(store, republishing);
    for (const { payload } of sent) {
      const { record: event } = await store.codec.decode('case-event', payload);
      expect(event).toMatchObject({ erased: true, businessKey: null, title: null, links: [] });
    }
    expect(sent.length).toBeGreaterThan(1);
    expect(await found.repeatStart()).toMatchObject({ status: 410, body: { code: 'REPLY_GONE' } });
    expect(await api.verdict(`/v1/cases/${found.id}/comments`, { text: record })).toBe('410 CASE_ERASED');
    expect(await api.verdict(`/v1/cases/${found.id}/holds`, { reason: record })).toBe('410 CASE_ERASED');
    expect(await api.get(`/v1/cases/${found.id}`)).toMatchObject({ status: 'cancelled', erasedAt });
    expect([await timelineOf(api, found), await allOf(api, found, 'comments')]).toEqual([
      ['The case was erased by admin.'],
      [],
    ]);
    expect(exportsOf(found)).toEqual([]);
  });
});

test('erasure leaves alone what another case may still need', async () => {
  const tell = extensions(ioMapping({ told: '= told' }));
  await api.deploy(model('teller').throwEvent('tell', { message: 'result' }, {}, tell).end());
  await api.deploy(model('listener').userTask('first').receiveTask('result').receiveTask('extra').end());
  const listener = await api.run('listener', {}, { businessKey: 'shared' });
  const teller = await api.run('teller', { told: 1 }, { businessKey: 'shared' });
  await api.post('/v1/messages', { name: 'extra', correlationKey: 'shared', payload: { extra: 2 } }, waiting);

  await api.post(`/v1/cases/${teller.id}/erase`);
  await sweep(store, never);
  expect((await retentionOf(teller)).hasCopiesLeft).toBe(true);

  await api.complete(listener, 'first');
  expect((await api.completed(listener.id)).dossier).toEqual({ told: 1, extra: 2 });
  await store.db.query('update caseline.sweeps set try_at = now()');
  await swept(teller);
  expect((await api.get('/v1/messages?name=result')).items).toEqual([]);
});

test('erasure takes the dead letters that name the case anywhere, and no others', async () => {
  const [found, other] = [await finish('kept'), await finish('kept')];
  const naming = (id: string) => [
    { key: Buffer.from(id) },
    { value: Buffer.from(`\u00e9${other.id}0${id}\u0000`) },
    { headers: { first: Buffer.from('x'), about: Buffer.from(id) } },
  ];
  const blank = { topic: 'orders', partition: 0, timestamp: 0, key: null, value: null, headers: {} };
  const letters = [...naming(found.id), ...naming(other.id)].map((parts, offset) => ({
    record: { ...blank, ...parts, offset: `${offset}` },
    code: 'UNDECODABLE',
    cause: 'No good.',
  }));
  await keepDeadLetters(store, 'shop', letters);

  await api.post(`/v1/cases/${found.id}/erase`);
  await swept(found);

  const rows = await store.db.query('select status from caseline.dead_letters order by "offset"');
  expect(rows.map(({ status }) => status)).toEqual([...Array(3).fill('discarded'), ...Array(3).fill('open')]);
});

test('the slices of a table have all its rows, also if it is rewritten meanwhile', async () => {
  const { db } = store;
  await db.query('create table caseline.numbers as select generate_series(1, 2000) as n');
  await db.query('delete from caseline.numbers where n <= 1000');
  const seen = new Set();
  let slices = 0;

  for await (const slice of slicesOf(db, 'numbers', never, 2)) {
    for (const { n } of await db.query(`select n from caseline.numbers where ${inSlice}`, slice)) seen.add(n);
    if (++slices === 2) await db.query('vacuum full caseline.numbers');
  }

  expect(seen.size).toBe(1000);
});

test('erasing at the command line must be confirmed', async () => {
  const { id } = await finish('kept');
  const caseline = (...args: string[]) =>
    runCli(['case', ...args], { CASELINE_URL: api.url, CASELINE_TOKEN: api.token });

  expect((await caseline('erase', id)).output).toContain('Confirm with --yes.');
  expect((await retentionOf({ id })).erasedAt).toBeNull();
  await caseline('erase', id, '--yes');
  expect((await caseline('show', id)).stdout).toMatch(/^Erased +at /m);
});

test.each(['-1', 'P-1D', '1.5', 'a week', '${days}', 'P9999Y'])('"%s" is no retention', async (text) => {
  expect(() => readSettings({ CASELINE_ARCHIVE_AFTER: text })).toThrow('a number of days or an ISO 8601 period');
  const { warnings } = await api.deploy(model('odd', { 'camunda:historyTimeToLive': text }).end());
  expect(warnings).toMatchObject([{ code: 'RETENTION_IGNORED' }]);
});

test('a hook that is no function is refused', () => {
  expect(() => projectOf('.', 'config', { beforeArchive: 's3' })).toThrow('beforeArchive');
});
