import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { inWireFormat } from '../../schemas/codec.js';
import { contracts } from '../../schemas/contracts.js';
import { toRecord } from '../../store/commands.js';
import { findLettered, keepDeadLetters } from '../../store/dead-letters/letters.js';
import { endReplays, leaseReplays } from '../../store/dead-letters/replays.js';
import { addToOutbox } from '../../store/outbox.js';
import { claimTasks } from '../../store/tasks/claims.js';
import { recordReplies } from '../../store/tasks/replies.js';
import { recordResults } from '../../store/tasks/results.js';
import { withDeadLetters } from '../../streams/dead-letter-feed.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { startProcessor } from '../../streams/processor/processor.js';
import { Wakeup } from '../../streams/wakeup.js';
import { model } from '../engine/model-builder.js';
import { startEmbedded } from '../support/embedded.js';
import { until } from '../support/until.js';

let [api, store, stop] = [];
beforeAll(async () => {
  const outbound = { ask: { topic: 'requests', value: () => 1, reply: { topic: 'replies' } } };
  ({ api, store, stop } = await startEmbedded({ outbound, tasks: { handled: () => ({ score: 7 }) } }));
  await api.deploy(model('asking').serviceTask('ask').userTask('review'));
});
afterAll(() => stop());

describe('a bound task', () => {
  test('is unserved without Kafka, and an operator can give its result', async () => {
    const { tasks } = await api.run('asking');

    const found = await api.post(`/v1/tasks/${tasks[0].id}/supply`, { dossier: { score: 7 } }, { prefer: 'wait=60' });

    expect(tasks).toMatchObject([{ status: 'unserved', pool: 'outbound' }]);
    expect(found).toMatchObject({ dossier: { score: 7 }, tasks: [{ elementId: 'review' }] });
  });

  test('goes to the handler that has replaced its binding', async () => {
    const { id, tasks } = await api.run('asking');

    await store.db.query(`update caseline.tasks set spec = spec || '{"taskType": "handled"}' where id = $1`, [
      tasks[0].id,
    ]);

    await api.caseWhen(id, ({ dossier }) => dossier.score === 7);
  });

  test("leaves the forwarder's pool when it is offered without a binding", async () => {
    const { id: caseId, tasks } = await api.run('asking');
    const [claim] = await claimTasks(store, 'forwarder', [{ caseId, taskId: tasks[0].id, taskType: 'ask' }]);
    const pools = new Set(['backend']);
    const unbound = { ...store, policy: { ...store.policy, pools, poolByTaskType: new Map() } };

    await recordResults(unbound, [{ ...claim, outcome: { kind: 'returned' } }]);

    expect(await api.get(`/v1/cases/${caseId}`)).toMatchObject({ tasks: [{ pool: 'backend' }], incidents: [] });
  });

  test('keeps its incident when a refusal is repeated', async () => {
    const { id: caseId, tasks } = await api.run('asking');
    const [claim] = await claimTasks(store, 'forwarder', [{ caseId, taskId: tasks[0].id, taskType: 'ask' }]);
    const outcome = { kind: 'failed', failure: { code: 'REQUEST_FAILED', message: 'No.', fix: '' }, permanent: true };
    async function refuse() {
      await recordReplies(store, [{ ...claim, id: randomUUID(), outcome }]);
      return (await api.get(`/v1/cases/${caseId}`)).incidents;
    }

    const incidents = await refuse();

    expect(incidents).toMatchObject([{ code: 'REQUEST_FAILED' }]);
    expect(await refuse()).toEqual(incidents);
  });

  test('says where the reply was expected when none comes', async () => {
    const { id: caseId, tasks } = await api.run('asking');
    const [claim] = await claimTasks(store, 'forwarder', [{ caseId, taskId: tasks[0].id, taskType: 'ask' }]);

    await recordResults(store, [{ ...claim, outcome: { kind: 'requested', replyWithinMs: 1 } }]);

    const found = await api.caseWhen(caseId, ({ tasks }) => tasks[0].lastFailure);
    expect(found.tasks[0].lastFailure.message).toContain(
      `on replies, with the header "correlation-id" set to ${claim.taskId}`,
    );
  });

  test('cannot be inline', async () => {
    const { status, body } = await api.call('POST', '/v1/deployments', model('inline').inlineTask('ask').xml());

    expect({ status, errors: body.errors }).toMatchObject({
      status: 422,
      errors: [{ elementId: 'ask', code: 'PUBLISHED_INLINE' }],
    });
  });

  test("takes a reply that beats the forwarder's own commit", async () => {
    const { id: caseId, tasks } = await api.run('asking');
    const [claim] = await claimTasks(store, 'forwarder', [{ caseId, taskId: tasks[0].id, taskType: 'ask' }]);
    const outcome = { kind: 'completed', result: { variables: { score: 7 } }, callbacks: [] };

    await recordReplies(store, [{ ...claim, id: randomUUID(), outcome }]);
    await recordResults(store, [{ ...claim, outcome: { kind: 'requested', replyWithinMs: 1 } }]);

    const found = await api.caseWhen(caseId, ({ tasks }) => tasks[0]?.elementId === 'review');
    expect(found.dossier).toEqual({ score: 7 });
    expect(await api.story(found, /Refused|Failed/)).toEqual([]);
  });
});

test('many bindings are not taken for a leak of listeners', async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  const inbound = Object.fromEntries([...'abcdefghijkl'].map((topic) => [topic, { topic, name: 'paid' }]));
  const idle = { waitForDeliveries: (signal) => new Wakeup().wait(signal), close: async () => {} };

  await startProcessor(store, () => idle, console, bindingsOf(store.topology, 3_600_000, inbound)).stop();

  expect(warn).not.toHaveBeenCalled();
});

describe('dead letters', () => {
  const letterAt = (offset: number, more = {}) => ({
    record: {
      topic: 'theirs',
      partition: 0,
      offset: `${offset}`,
      timestamp: 5,
      key: null,
      headers: {},
      value: null,
      ...more,
    },
    code: 'UNMAPPABLE',
    cause: 'Broken.',
  });
  const list = async (query: string) => (await api.get(`/v1/dead-letters?${query}`)).items;

  test('of commands and of tasks are handed to their consumers again', async () => {
    const queues = [store.topology.commands, store.topology.pools.get('backend')];
    const [{ id: caseId }, schemaId] = [await api.run('asking'), 1000];
    const records = {
      command: toRecord(
        { id: randomUUID(), caseId, actor: 'ops', lane: 'bulk', action: { type: 'CancelCase' } },
        new Date(),
      ),
      task: { taskId: randomUUID(), caseId, taskType: 'gone', issuedAt: 0 },
    };
    const sent = queues.map(({ lanes: { bulk } }, index) => {
      const { type, text } = contracts[bulk.contract];
      const payload = inWireFormat(schemaId + index, type.toBuffer(records[bulk.contract]));
      return { topic: bulk.name, key: caseId, payload, schema: [schemaId + index, text] };
    });
    const untilBoth = (status: string) =>
      until(
        () => list(`code=UNDECODABLE&status=${status}`),
        ({ length }) => length === 2,
      );
    await store.db.transaction((tx) => addToOutbox(tx, sent));
    const letters = await untilBoth('open');

    for (const { schema } of sent)
      await store.db.query('insert into caseline.schemas overriding system value values ($1, $2)', schema);
    await api.post('/v1/dead-letters/replay', { filter: { code: 'UNDECODABLE' } });

    await untilBoth('replayed');
    expect(letters.map(({ group }) => group).sort()).toEqual(queues.map(({ group }) => group));
    expect((await api.get(`/v1/cases/${caseId}`)).status).toBe('cancelled');
  });

  test('keep any bytes, and are listed a page at a time in the order in which they came', async () => {
    const odd = { key: Buffer.from([0, 255]), headers: { 'a\0': Buffer.from('b') }, value: Buffer.from('é') };
    await keepDeadLetters(store, 'paged', [letterAt(1, odd), letterAt(2), letterAt(3), letterAt(1, odd)]);

    const first = await api.get('/v1/dead-letters?group=paged&limit=2');
    const rest = await list(`group=paged&cursor=${first.next}`);

    expect([...first.items, ...rest].map(({ offset }) => offset)).toEqual(['1', '2', '3']);
    expect(await api.get(`/v1/dead-letters/${first.items[0].id}`)).toMatchObject({
      timestamp: new Date(5).toISOString(),
      key: { base64: 'AP8=' },
      headers: { 'a\0': { text: 'b' } },
      value: { text: 'é' },
    });
  });

  test('are not filtered by a code that does not exist', async () => {
    const listed = await api.call('GET', '/v1/dead-letters?code=unmappable');

    expect([listed.status, listed.body.detail]).toEqual([400, expect.stringContaining('"TOO_LARGE", "UNMAPPABLE"')]);
    expect(await api.verdict('/v1/dead-letters/replay', { filter: { code: 'UNMAPABLE' } })).toBe('400 REQUEST_INVALID');
  });

  test('can be read whatever time their producer chose', async () => {
    await keepDeadLetters(store, 'timeless', [letterAt(1, { timestamp: 2 ** 62 })]);
    const [{ id }] = await list('group=timeless');

    expect(await api.get(`/v1/dead-letters/${id}`)).toMatchObject({ timestamp: null });
  });

  test('are passed over when they come again, and newer records cost no query', async () => {
    const [lettered, older, newer] = [letterAt(1), letterAt(2, { timestamp: 4 }), letterAt(3, { timestamp: 6 })].map(
      ({ record }) => record,
    );
    await keepDeadLetters(store, 'rewound', [letterAt(1)]);
    const query = vi.fn((sql, parameters) => store.db.query(sql, parameters));
    const feed = withDeadLetters({ ...store, db: { query } }, 'rewound', { close: async () => {} }, console);

    expect(await feed.withoutLettered([lettered, older, newer])).toEqual([older, newer]);
    await feed.close();
    expect(await feed.withoutLettered([lettered, older, newer])).toEqual([older, newer]);
    query.mockClear();
    expect(await feed.withoutLettered([newer])).toEqual([newer]);
    expect(query).not.toHaveBeenCalled();
  });

  test('are told apart from the records of a topic that was made anew', async () => {
    const [large, other] = [
      letterAt(1, { value: Buffer.alloc(9_000_000) }),
      letterAt(2, { value: Buffer.alloc(9_000_000) }),
    ];
    await keepDeadLetters(store, 'anew', [large, other]);

    const lettered = await findLettered(store, 'anew', [
      large.record,
      { ...other.record, timestamp: 6 },
      letterAt(3).record,
    ]);

    expect([...lettered].map(({ offset }) => offset)).toEqual(['1']);
    expect((await list('group=anew')).map(({ offset }) => offset)).toEqual(['1', '2']);
  });

  test('that a process is replaying cannot be discarded or overtaken, until its lease ends', async () => {
    await keepDeadLetters(store, 'leased', [letterAt(1), letterAt(2)]);
    const [one, two] = (await list('group=leased')).map(({ id }) => `/v1/dead-letters/${id}`);
    await api.post(`${one}/replay`);
    await leaseReplays({ ...store, policy: { workerLeaseMs: 3_600_000 } }, 'leased');
    await api.post(`${two}/replay`);

    expect(await api.verdict(`${one}/discard`)).toBe('409 DEAD_LETTER_NOT_OPEN');
    expect(await leaseReplays(store, 'leased')).toEqual([]);

    await store.db.query(
      `update caseline.dead_letters set lease_ends_at = now() - interval '1 s' where consumer_group = 'leased'`,
    );
    const page = await leaseReplays(store, 'leased');
    await endReplays(store, 'leased', page, []);
    expect(page.map(({ offset }) => offset)).toEqual(['1', '2']);
    expect(await api.verdict(`${one}/replay`)).toBe('409 DEAD_LETTER_NOT_OPEN');
  });

  test('are decided on only by operators, and only as far as the filter says', async () => {
    await keepDeadLetters(store, 'decided', [letterAt(1), { ...letterAt(2), code: 'TOO_OLD' }]);
    const [clerk, operator] = [await api.as('clerk'), await api.as('ops', { roles: ['operator'] })];
    const filter = { group: 'decided', code: 'TOO_OLD' };

    expect((await clerk.call('GET', '/v1/dead-letters')).status).toBe(403);
    expect(await clerk.verdict('/v1/dead-letters/discard', { filter })).toBe('403 NOT_ALLOWED');
    expect(await operator.verdict('/v1/dead-letters/discard', {})).toBe('400 REQUEST_INVALID');
    expect(await operator.verdict('/v1/dead-letters/discard', { filter: { cod: 'x' } })).toBe('400 REQUEST_INVALID');
    expect((await operator.call('GET', '/v1/dead-letters?createdFrom=2016-12-31T23:59:60Z')).status).toBe(400);
    expect(await operator.verdict('/v1/dead-letters/nonsense/replay')).toBe('404 DEAD_LETTER_NOT_FOUND');
    expect(
      await operator.post('/v1/dead-letters/discard', { filter: { ...filter, createdFrom: '2999-01-01T00:00:00Z' } }),
    ).toEqual({ count: 0 });
    expect(await operator.post('/v1/dead-letters/discard', { filter })).toEqual({ count: 1 });
    expect(await list('group=decided&status=discarded')).toMatchObject([{ offset: '2', changedBy: 'ops' }]);
    expect(await operator.post('/v1/dead-letters/replay', { filter: { ...filter, status: 'discarded' } })).toEqual({
      count: 1,
    });
  });
});
