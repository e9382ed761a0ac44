import { afterAll, beforeAll, expect, test } from 'vitest';
import { commandToSend } from '../../store/cases/outgoing.js';
import { keepDeadLetters } from '../../store/dead-letters/letters.js';
import { republishPage } from '../../store/events/republish.js';
import { idAt } from '../../store/ids.js';
import { projectEvents } from '../../store/lists/project.js';
import { addToOutbox } from '../../store/outbox.js';
import { holdPruning, resumePruning } from '../../store/retention/state.js';
import { grantStatements } from '../../store/setup/statements.js';
import type { Store } from '../../store/store.js';
import { areAtRest } from '../../store/views/at-rest.js';
import { model } from '../engine/model-builder.js';
import type { Api } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { everyRow } from '../support/every-row.js';
import { keptLog } from '../support/kept-log.js';
import { until } from '../support/until.js';

let api: Api;
let store: Store;
let stop: () => Promise<void>;
const { lines: errors, log } = keptLog('error');

beforeAll(async () => {
  const second = ['TOPIC_RETENTION', 'OUTBOX_RETENTION', 'REQUEST_RETENTION', 'ARCHIVE_AFTER', 'DELETE_AFTER'];
  const settings = Object.fromEntries(second.map((name) => [`CASELINE_${name}`, 'PT1S']));
  ({ api, store, stop } = await startEmbedded({}, { ...settings, CASELINE_INBOX_RETENTION: 'PT2.5S' }, log));
  await api.deploy(model('review').userTask('check').end());
});
afterAll(async () => {
  await stop();
  expect(errors).toEqual([]);
});

const count = async (rows: string, parameters?, db = store.db) =>
  (await db.query(`select count(*)::int from caseline.${rows}`, parameters))[0].count;
const untilNone = (rows: string, parameters?, db?) => until(async () => (await count(rows, parameters, db)) === 0);

const editOf = (caseId: string, id: string) => {
  const action = { type: 'EditDossier', variables: { edited: true } };
  return commandToSend(store, { id, caseId, actor: 'admin', lane: 'normal', action }, new Date());
};
const editsOf = async (found) => (await api.story(found, /^DossierEdited$/)).length;
const letterOf = (offset: number, { topic, payload }, key: Buffer | null = null) => ({
  record: { topic, partition: 0, offset: `${offset}`, timestamp: 1, key, headers: {}, value: payload },
  code: 'NOT_APPLICABLE',
  cause: 'A test.',
});

test('all that has ended goes, and what is open or on hold stays', async () => {
  // Given
  const [ended, held] = [await api.run('review'), await api.run('review')];
  const open = await api.post('/v1/cases', { type: 'review' }, { 'idempotency-key': 'k' });
  const hold = await api.post(`/v1/cases/${held.id}/holds`, { reason: 'Appeal' });
  for (const found of [ended, held]) await api.message(found, 'unheard', {}, { ttl: 0 });
  await api.post('/v1/messages', { name: 'early', correlationKey: 'a', ttl: 86_400 });
  await api.post('/v1/messages', { name: 'brief', correlationKey: 'b', ttl: 1 });
  const { sent } = await republishPage(store, { caseIds: [ended.id], sequence: 0 });
  await api.post('/v1/batches', { action: 'cancel-cases', ids: [ended.id, held.id] });
  for (const verb of ['pause', 'resume']) await api.post(`/v1/case-types/review/${verb}`);
  const stray = { topic: 'theirs', payload: Buffer.from('?') };
  await keepDeadLetters(store, 'others', [letterOf(1, stray, Buffer.from(held.id)), letterOf(2, stray)]);
  for (const { id } of await store.db.query('select id from caseline.dead_letters order by position'))
    await api.post(`/v1/dead-letters/${id}/discard`);
  await keepDeadLetters(store, 'others', [letterOf(3, stray)]);

  // Then
  await untilNone('cases where id = $1', [ended.id]);
  for (const table of ['idempotency_keys', 'inbox', 'batches', 'batch_items', 'pauses', 'deleted_cases']) {
    await untilNone(table);
  }
  await untilNone('dead_letters where "offset" = 2');
  await untilNone(`messages where name = 'brief' or case_id = $1`, [ended.id]);
  expect(await store.db.query('select name from caseline.messages order by name')).toEqual([
    { name: 'early' },
    { name: 'unheard' },
  ]);
  expect(await count('dead_letters')).toBe(2);
  await until(async () => !(await everyRow(store.db)).includes(ended.id));
  expect((await api.get(`/v1/cases/${held.id}`)).status).toBe('cancelled');
  expect((await api.get(`/v1/cases/${open.id}`)).status).toBe('active');

  // And no old event brings the deleted case back to the lists
  const events = await Promise.all(sent.map(({ payload }) => store.codec.decode('case-event', payload)));
  expect(events.at(-1).record.openTasks).not.toBeNull();
  await projectEvents(store, [events.at(-1).record]);
  expect(await everyRow(store.lists)).not.toContain(ended.id);

  await api.post(`/v1/cases/${held.id}/holds/${hold.id}/lift`);
});

test('a hold keeps what is left of an archived case', async () => {
  const [held, other] = [await api.run('review'), await api.run('review')];
  await holdPruning(store.db, 'The hold must come between archiving and deletion.');
  await api.post(`/v1/cases/${held.id}/cancel`);
  await api.caseWhen(held.id, ({ archivedAt }) => archivedAt);
  const hold = await api.post(`/v1/cases/${held.id}/holds`, { reason: 'Appeal' });
  await resumePruning(store.db);
  await api.post(`/v1/cases/${other.id}/cancel`);

  await untilNone('cases where id = $1', [other.id]);
  expect(await api.story(held, /^Hold/)).toEqual(['HoldPlaced admin']);

  await api.post(`/v1/cases/${held.id}/holds/${hold.id}/lift`);
  await untilNone('cases where id = $1', [held.id]);
});

test('a command that the inbox has forgotten is set aside, unless a dead letter has kept its id there', async () => {
  // Given two commands that were applied, of which one has a copy among the dead letters
  const found = await api.run('review');
  const [lettered, forgotten] = [idAt(new Date()), idAt(new Date())];
  await keepDeadLetters(store, store.topology.commands.group, [letterOf(0, editOf(found.id, lettered))]);
  await addToOutbox(store.db, [editOf(found.id, lettered), editOf(found.id, forgotten)]);
  await until(async () => (await editsOf(found)) === 2);
  await untilNone('inbox where message_id = $1', [forgotten]);
  expect(await areAtRest(store.db, [{ caseId: found.id, commandId: forgotten }])).toEqual([true]);

  // When both come again
  const letters = `/v1/dead-letters?group=${store.topology.commands.group}`;
  const replay = async (code: string) => {
    const { items } = await until(
      () => api.get(`${letters}&code=${code}`),
      ({ items }) => items.length > 0,
    );
    expect(await editsOf(found)).toBe(2);
    await api.post(`/v1/dead-letters/${items[0].id}/replay`);
    await untilNone(`dead_letters where status = 'replaying'`);
  };
  await addToOutbox(store.db, [editOf(found.id, forgotten)]);
  await replay('NOT_APPLICABLE');

  // Then only an operator's word applies one
  await replay('TOO_OLD');
  expect(await editsOf(found)).toBe(3);
});

test('a user with only the printed grants adds and drops partitions, which take over the ids that came early', async () => {
  const inAYear = Date.now() + 365 * 864e5;
  const early = idAt(new Date(inAYear + 1));
  const rolledBack = new Error('Done.');
  const trying = store.db.transaction(async (tx) => {
    const whereIsIt = () =>
      tx.query('select tableoid::regclass::text as name from caseline.inbox where message_id = $1', [early]);
    await tx.query('create role plain');
    for (const grant of grantStatements(store.db.namespace, { caseline: 'plain' })) await tx.queryVerbatim(grant);
    await tx.query('set local role plain');
    await tx.query('insert into caseline.inbox values ($1)', [early]);

    await tx.query('select caseline.add_inbox_span($1, $2)', [new Date(inAYear), new Date(inAYear + 1000)]);
    const [{ name }] = await whereIsIt();
    expect(name).toMatch(/inbox_\d{8}_/);
    await tx.query(`select caseline.drop_inbox_span($1, '{}')`, [name.split('.')[1]]);
    expect(await whereIsIt()).toEqual([]);
    expect(await tx.query('select inbox_horizon as id from caseline.retention')).toEqual([{ id: early }]);
    throw rolledBack;
  });
  await expect(trying).rejects.toBe(rolledBack);
});
