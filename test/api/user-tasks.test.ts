import { afterAll, describe, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { startVerified } from '../support/verified.js';

const { api, store, stop } = await startVerified();
afterAll(stop);
const [clerk, colleague, outsider, operator] = await Promise.all([
  api.as('clerk', { groups: ['claims'] }),
  api.as('colleague', { groups: ['claims'] }),
  api.as('outsider'),
  api.as('operator', { roles: ['operator'] }),
]);
await api.deploy(
  model('claim')
    .userTask('review', {
      'camunda:candidateGroups': '${team}',
      'camunda:priority': '80',
      'camunda:dueDate': '2031-01-01T09:00:00Z',
    })
    .end()
    .boundary('fraud', 'review', { error: 'FRAUD' })
    .userTask('investigate'),
);

async function newClaim() {
  const claim = await api.run('claim', { team: 'claims' });
  return { claim, at: (verb: string) => taskPath(claim, 'review', verb) };
}

/** Brings the end of a lease forward, so that the scheduler finds it due. */
const endLease = ({ id }) => store.db.query('update caseline.tasks set wake_at = now() where case_id = $1', [id]);

describe('a user task', () => {
  test('is offered to its candidates only', async () => {
    const { claim, at } = await newClaim();
    const listedFor = async (who) => (await who.get(`/v1/tasks?mine=true&caseId=${claim.id}`)).items.length;

    expect(claim.tasks).toMatchObject([
      { candidateGroups: ['claims'], priority: 80, dueAt: '2031-01-01T09:00:00.000Z' },
    ]);
    expect([await listedFor(clerk), await listedFor(outsider)]).toEqual([1, 0]);
    for (const verb of ['start', 'complete']) expect(await outsider.verdict(at(verb))).toBe('403 NOT_ALLOWED');
  });

  test('is started with its data, and then belongs to that person', async () => {
    const { claim, at } = await newClaim();

    const started = await clerk.post(at('start'));

    expect(started).toMatchObject({ status: 'started', holder: 'clerk', dossier: { team: 'claims' }, draft: null });
    expect((await api.get(`/v1/cases/${claim.id}`)).lock).toMatchObject({
      elementId: 'review',
      holder: 'clerk',
      leaseEndsAt: started.leaseEndsAt,
    });
    for (const verb of ['start', 'complete', 'release', 'renew']) {
      const refusal = { status: 409, body: { code: 'TASK_STARTED', holder: 'clerk' } };
      for (const other of [colleague, api]) expect(await other.call('POST', at(verb))).toMatchObject(refusal);
    }
    expect(await clerk.complete(claim, 'review', { ok: true })).toMatchObject({ status: 'completed', lock: null });
    expect(await api.story(claim, /^Task(Started|Completed)/)).toEqual([
      'TaskStarted review clerk',
      'TaskCompleted review clerk',
    ]);
  });

  test('keeps a draft out of the dossier, through a release and the end of a lease', async () => {
    const { claim, at } = await newClaim();
    expect(await clerk.verdict(at('draft'), { dossier: {} })).toBe('409 TASK_NOT_STARTED');
    await clerk.post(at('start'));
    await clerk.post(at('release'), { dossier: { note: 'first' } });

    const resumed = await colleague.post(at('start'));
    await colleague.post(at('draft'), { dossier: { note: 'second' } });
    await endLease(claim);
    const reopened = await api.caseWhen(claim.id, ({ lock }) => !lock);

    expect(resumed.draft).toEqual({ note: 'first' });
    expect(reopened.dossier).toEqual({ team: 'claims' });
    expect(await colleague.verdict(at('renew'))).toBe('409 TASK_NOT_STARTED');
    expect((await clerk.post(at('start'))).draft).toEqual({ note: 'second' });
  });

  test('can be handed in after its lease has ended, but not over what others have written since', async () => {
    async function lostWhileEdited() {
      const { claim, at } = await newClaim();
      await clerk.post(at('start'));
      await endLease(claim);
      await api.caseWhen(claim.id, ({ lock }) => !lock);
      await api.post(`/v1/cases/${claim.id}/edit`, { dossier: { amount: 6 } }, waiting);
      return at;
    }
    const [clashing, harmless] = [await lostWhileEdited(), await lostWhileEdited()];
    const form = { dossier: { amount: 0, team: 'appeals' } };

    expect(await clerk.call('POST', clashing('complete'), form)).toMatchObject({
      status: 409,
      body: { code: 'DOSSIER_CHANGED', fields: ['amount'] },
    });
    expect(await clerk.verdict(harmless('complete'), { dossier: { team: 'appeals' } })).toBe('202');
    expect(await clerk.post(clashing('start'), form)).toMatchObject({ dossier: { amount: 6 }, draft: form.dossier });
    expect(await clerk.verdict(clashing('complete'), form)).toBe('202');
  });

  test('is not stale where it says the same as the dossier, with its fields in another order', async () => {
    const { claim, at } = await newClaim();
    await clerk.post(at('start'));
    await endLease(claim);
    await api.caseWhen(claim.id, ({ lock }) => !lock);
    const dossier = { address: { street: 'Dam', zip: '1012' } };
    await api.post(`/v1/cases/${claim.id}/edit`, { dossier }, waiting);

    // PostgreSQL has put the shorter name first.
    expect(await clerk.verdict(at('complete'), { dossier })).toBe('202');
  });

  test('has a lease that its holder can renew', async () => {
    const { claim, at } = await newClaim();
    await clerk.post(at('start'));
    await store.db.query(`update caseline.tasks set wake_at = now() + '1 min' where case_id = $1`, [claim.id]);

    const { leaseEndsAt } = await clerk.post(at('renew'));

    expect((Date.parse(leaseEndsAt) - Date.now()) / 60_000).toBeGreaterThan(10);
  });

  test('can be assigned, delegated and taken back', async () => {
    const { claim, at } = await newClaim();

    await clerk.post(at('assign'), { assignee: 'clerk' });
    expect(await colleague.verdict(at('start'))).toBe('403 NOT_ALLOWED');
    await clerk.post(at('start'));
    expect(await clerk.post(at('delegate'), { assignee: 'outsider' })).toMatchObject({
      status: 'open',
      assignee: 'outsider',
      owner: 'clerk',
    });
    expect(await clerk.verdict(at('start'))).toBe('403 NOT_ALLOWED');
    await outsider.post(at('start'));
    expect(await operator.verdict(at('assign'), { assignee: null })).toBe('409 TASK_STARTED');
    await outsider.post(at('release'));
    expect(await clerk.post(at('assign'), { assignee: null })).toMatchObject({ assignee: null, owner: null });

    expect(await colleague.verdict(at('start'))).toBe('200');
    const passedOn = (await api.steps(claim.id)).filter(({ type }) => /Assigned|Delegated/.test(type));
    expect(passedOn.map(({ actor, assignee }) => [actor, assignee])).toEqual([
      ['clerk', 'clerk'],
      ['clerk', 'outsider'],
      ['clerk', undefined],
    ]);
  });

  test('has dates that can be moved', async () => {
    const { at } = await newClaim();

    const moved = await operator.post(at('reschedule'), { followUpAt: '2030-06-01T12:00:00+02:00' });
    const cleared = await clerk.post(at('reschedule'), { dueAt: null });

    expect(moved).toMatchObject({ dueAt: '2031-01-01T09:00:00.000Z', followUpAt: '2030-06-01T10:00:00.000Z' });
    expect(cleared).toMatchObject({ dueAt: null, followUpAt: moved.followUpAt });
    for (const dueAt of [
      'tomorrow',
      '2030-02-30T00:00:00Z',
      '2030-06-30T23:59:60Z',
      '0000-01-01T00:00:00Z',
      '9999-12-31T23:00:00-05:00',
    ]) {
      expect(await clerk.verdict(at('reschedule'), { dueAt }), dueAt).toBe('400 REQUEST_INVALID');
    }
  });

  test('can be ended with a BPMN error, if the model catches it', async () => {
    const { claim, at } = await newClaim();

    expect(await clerk.verdict(at('throw-error'), { code: 'FRUAD' })).toBe('422 ERROR_NOT_CAUGHT');
    const after = await clerk.post(at('throw-error'), { code: 'FRAUD', dossier: { why: 'twice' } }, waiting);

    expect(after).toMatchObject({ tasks: [{ elementId: 'investigate' }], dossier: { why: 'twice' } });
    expect((await api.get(`/v1/tasks/${taskAt(claim, 'review').id}`)).status).toBe('errored');
  });

  test('expires, and the model reacts', async () => {
    const offer = model('offer').userTask('accept', { 'caseline:expiry': 'PT0.3S' }).end();
    await api.deploy(offer.boundary('lapsed', 'accept', { error: 'caseline:expired' }).userTask('chase'));
    const { id } = await api.start('offer');

    await api.caseWhen(id, (found) => taskAt(found, 'chase'));

    const [expired] = (await api.get(`/v1/tasks?caseId=${id}&status=expired`)).items;
    expect(Date.parse(expired.endedAt)).toBeGreaterThanOrEqual(Date.parse(expired.expiresAt));
    expect(await api.verdict(`/v1/tasks/${expired.id}/complete`)).toBe('409 TASK_NOT_OPEN');
  });
});

describe('an API key', () => {
  test('opens only the routes of its roles', async () => {
    const { claim } = await newClaim();
    const tries = (who) =>
      Promise.all([
        who.verdict(`/v1/cases/${claim.id}/unlock`),
        who.verdict('/v1/batches', { action: 'cancel-cases', filter: {}, dryRun: true }),
        who.verdict('/v1/api-keys', { user: 'friend' }),
        who.verdict('/v1/deployments', model('other').xml()),
      ]);

    expect(await tries(clerk)).toEqual(Array(4).fill('403 NOT_ALLOWED'));
    expect(await tries(operator)).toEqual(['202', '200', '403 NOT_ALLOWED', '403 NOT_ALLOWED']);
    expect(await api.verdict('/v1/api-keys', { user: 'automatic-user' })).toBe('400 REQUEST_INVALID');
  });

  test('is stored nowhere, comes again for a repeat, and stops working when it is revoked', async () => {
    const make = () => api.post('/v1/api-keys', { user: 'temp' }, { 'idempotency-key': 'k' });
    const key = await make();
    const status = async () =>
      (await api.call('GET', '/v1/cases', undefined, { authorization: `Bearer ${key.token}` })).status;

    expect(await make()).toEqual(key);
    const stored = await store.db.query(
      'select k::text from caseline.api_keys k union all select i::text from caseline.idempotency_keys i',
    );
    expect(JSON.stringify(stored)).not.toContain(key.token.slice(4));
    expect(await status()).toBe(200);
    await api.post(`/v1/api-keys/${key.id}/revoke`);
    expect(await status()).toBe(401);
  });
});
