import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { extensions, listener, model, rules } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';
import { startVerified } from '../support/verified.js';

const [damage] = examplesOf('docs/reference/dynamic-work.md', 'xml');
const [scenario, planEntry] = examplesOf('docs/reference/dynamic-work.md', 'json');

const { api, store, stop } = await startVerified({
  tasks: {
    check: async ({ dossier }) => ({ checked: dossier.address }),
    Count: async ({ dossier }) => ({ ended: dossier.ended + 1 }),
  },
});
afterAll(stop);
const [clerk, colleague, applicant] = await Promise.all([
  api.as('clerk'),
  api.as('colleague'),
  api.as('applicant', { roles: [] }),
]);
await api.post('/v1/deployments', damage);

const openIn = ({ tasks }) => tasks.map(({ elementId }) => elementId).sort();
const read = ({ id }) => api.get(`/v1/cases/${id}`, waiting);
const edit = ({ id }, dossier) => api.post(`/v1/cases/${id}/edit`, { dossier }, waiting);
const planOf = ({ id }, who = clerk) => who.get(`/v1/cases/${id}/plan`);

test("the manual's scenario passes, and one that expects another plan says what the case waits for", () => {
  const wrong = scenario.replace('"decide": "waiting"', '"decide": "available"');
  const folder = temporaryFolder({ 'damage.bpmn': damage, 'right.json': scenario, 'wrong.json': wrong });
  const files = ['right.json', 'wrong.json'].map((name) => join(folder, name));

  const { stdout } = spawnSync('node', ['bin/caseline.js', 'test', '--json', ...files], { encoding: 'utf8' });

  const [right, failed] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(right).toMatchObject({ ok: true });
  expect(failed.message).toContain('plan.decide: expected "available", but it is "waiting"');
  expect(failed.message).toContain('decide waits for its precondition = amount != null');
});

describe('the plan', () => {
  test('says what is available, what the rest waits for, and at the end what was done', async () => {
    const claim = await api.run('damage');
    const { phases, tasks, milestones } = await planOf(claim);
    expect(tasks[0]).toMatchObject({ status: 'available', required: true, taskIds: [taskAt(claim, 'estimate').id] });
    expect(tasks[1]).toEqual(JSON.parse(planEntry));
    expect(phases[0].keptOpenBy).toEqual([
      { kind: 'exitCondition', source: '= milestones.decided' },
      { kind: 'required', elementId: 'estimate', name: null },
    ]);
    expect(milestones).toMatchObject([{ status: 'waiting', unmet: [{ source: '= approved != null' }] }]);

    await clerk.complete(await clerk.complete(claim, 'estimate', { amount: 5 }), 'decide', { approved: true });
    const ended = await planOf(claim);
    expect([...ended.phases, ...ended.tasks, ...ended.milestones].map(({ status }) => status).join(' ')).toBe(
      'done done skipped skipped done reached',
    );
    expect(await api.story(claim, /Milestone|TaskCancelled|CaseCompleted/)).toEqual([
      'MilestoneReached decided clerk',
      'TaskCancelled add-note clerk',
      'CaseCompleted clerk',
    ]);
    const { items } = await clerk.get(`/v1/cases/${claim.id}/timeline`);
    expect(items.map(({ text }) => text)).toContain('The milestone "decided" was reached.');
  });

  test("shows one of the case's people only their own tasks, and no condition", async () => {
    const claim = await api.run('damage', {}, { metadata: { people: { applicant: ['applicant'] } } });
    const own = await clerk.post(`/v1/cases/${claim.id}/tasks`, { name: 'Send photos', assignee: 'applicant' });

    const plan = await planOf(claim, applicant);

    expect(plan).toMatchObject({ phases: [{ status: 'open' }], tasks: [{ name: 'Send photos', taskIds: [own.id] }] });
    expect(JSON.stringify(plan)).not.toMatch(/source|estimate/);
  });
});

describe('a started task whose precondition lapses', () => {
  async function lapsedUnderClerk() {
    const claim = await api.run('damage', { amount: 25_000 });
    await clerk.post(taskPath(claim, 'ask-expert', 'start'), { dossier: { opinion: 'half' } });
    expect(openIn(await edit(claim, { amount: 5 }))).toContain('ask-expert');
    return claim;
  }

  test('can still be handed in', async () => {
    const claim = await lapsedUnderClerk();

    expect((await clerk.complete(claim, 'ask-expert', { opinion: 'sound' })).dossier).toEqual({
      amount: 5,
      opinion: 'sound',
    });
  });

  test.each([
    ['is released', (claim) => clerk.post(taskPath(claim, 'ask-expert', 'release'))],
    ['is unlocked', ({ id }) => api.post(`/v1/cases/${id}/unlock`)],
    [
      'loses its lease',
      ({ id }) =>
        store.db.query(`update caseline.tasks set wake_at = now() where case_id = $1 and status = 'started'`, [id]),
    ],
  ])('is withdrawn, with its draft, once it %s', async (_name, letGo) => {
    const claim = await lapsedUnderClerk();

    await letGo(claim);

    expect(await api.caseWhen(claim.id, (found) => !taskAt(found, 'ask-expert'))).toMatchObject({
      lock: null,
      parked: [],
    });
    expect(await api.get(`/v1/tasks/${taskAt(claim, 'ask-expert').id}`)).toMatchObject({
      status: 'cancelled',
      draft: { opinion: 'half' },
    });
  });

  test('moves nothing past an incident when it is released and started again', async () => {
    const offered = rules({ precondition: '= wanted' });
    const twice = (work) => work.userTask('one', offered).item().userTask('other', offered);
    const broken = (work) => work.userTask('broken', rules({ precondition: '= flag' }));
    await api.deploy(
      model('stuck', { 'caseline:lock': 'none' })
        .parallel('fork')
        .adHoc('work', twice)
        .from('fork')
        .adHoc('rest', broken),
    );
    const stuck = await api.run('stuck', { wanted: true });
    const act = (elementId, action) => clerk.post(taskPath(stuck, elementId, action));
    for (const elementId of ['one', 'other']) await act(elementId, 'start');
    const { incidents } = await edit(stuck, { wanted: false, flag: 'no boolean' });
    expect(incidents).toMatchObject([{ elementId: 'rest' }]);

    for (const elementId of ['one', 'other']) await act(elementId, 'release');
    await act('one', 'start');

    const waits = await read(stuck);
    expect(openIn(waits)).toEqual(['one', 'other']);
    expect(waits.parked).toMatchObject([{ type: 'ReviewPhases', reason: 'BEHIND_INCIDENT' }]);
    await edit(stuck, { flag: false });
    await api.post(`/v1/incidents/${incidents[0].id}/retry`, {}, waiting);
    expect(openIn(await read(stuck))).toEqual(['one']);
  });

  test('is applied if it was handed in before', async () => {
    const claim = await api.run('damage', { amount: 25_000 });
    await clerk.post(taskPath(claim, 'ask-expert', 'start'));
    await api.post(`/v1/cases/${claim.id}/pause`, {}, waiting);
    await clerk.complete(claim, 'ask-expert', { opinion: 'sound' });

    await edit(claim, { amount: 5 });

    expect((await api.post(`/v1/cases/${claim.id}/resume`, {}, waiting)).dossier).toEqual({
      amount: 5,
      opinion: 'sound',
    });
  });
});

test.each(['serviceTask', 'inlineTask'])('a repeatable %s runs once for each change', async (type) => {
  const settings = rules({ precondition: '= address != checked', repeatable: 'true' });
  await api.deploy(
    model(type).adHoc('work', (work) => work[type]('check', settings), rules({ exitCondition: 'false' })),
  );
  const permit = await api.run(type, { address: 'A' });

  await edit(permit, { other: 1 });
  const changed = await edit(permit, { address: 'B' });

  expect([changed.dossier.checked, (await planOf(permit)).tasks[0].timesDone]).toEqual(['B', 2]);
});

test.each([
  ['is withdrawn by a worker', false, { open: ['other'], ended: 1 }],
  ['stays if its precondition is back by then', true, { open: ['one', 'other'], ended: 0 }],
])('once the lock is free, a lapsed task whose listener needs a handler %s', async (_name, wanted, expected) => {
  const counted = extensions(listener('end', { class: 'Count' }));
  const tasks = (work) =>
    work
      .userTask('one', rules({ precondition: '= wanted' }), counted)
      .item()
      .userTask('other');
  await api.deploy(model('counted').adHoc('work', tasks));
  const started = await api.run('counted', { wanted: true, ended: 0 });
  await clerk.post(taskPath(started, 'other', 'start'));
  await edit(started, { wanted: false });
  await edit(started, { wanted });

  await clerk.post(taskPath(started, 'other', 'release'));

  const settled = await read(started);
  expect({ open: openIn(settled), ended: settled.dossier.ended }).toEqual(expected);
});

test('a patch of the dossier brings and withdraws a task', async () => {
  const claim = await api.run('damage');
  async function patch(body) {
    const headers = { 'content-type': 'application/merge-patch+json', 'if-match': '*' };
    expect((await clerk.call('PATCH', `/v1/cases/${claim.id}/dossier`, body, headers)).status).toBeLessThan(300);
    return openIn(await read(claim));
  }

  expect(await patch({ amount: 5 })).toEqual(['add-note', 'decide', 'estimate']);
  expect(await patch({ amount: null })).toEqual(['add-note', 'estimate']);
});

test('a label follows a milestone, also one that is reached with no change of the dossier, and keeps it to the end', async () => {
  const label = '<caseline:metadata><caseline:label name="paid" value="= milestones.paid"/></caseline:metadata>';
  const billing = (it) => it.milestone('paid', '= balance = 0').userTask('file');
  await api.deploy(model('order').raw(extensions(label)).userTask('ship').subProcess('billing', billing));

  const order = await api.run('order', { balance: 0 });
  const shipped = await clerk.complete(order, 'ship');
  const filed = await clerk.complete(shipped, 'file', { balance: 1 });

  expect([order, shipped, filed].map(({ metadata }) => metadata.labels.paid)).toEqual(['false', 'true', 'true']);
});

describe('a one-off task', () => {
  const ONE_OFF = 'caseline:one-off';

  test('is added once for its key, past the lock, and then worked on like any other', async () => {
    const claim = await api.run('damage');
    await clerk.post(taskPath(claim, 'estimate', 'start'));
    const body = {
      name: 'Call',
      description: 'About the roof',
      assignee: 'colleague',
      dueAt: '2031-01-01T09:00:00.000Z',
    };
    const add = () => clerk.call('POST', `/v1/cases/${claim.id}/tasks`, body, { 'idempotency-key': 'call' });

    const [first, again] = [await add(), await add()];

    expect(first).toMatchObject({
      status: 201,
      body: { ...body, elementId: ONE_OFF, addedBy: 'clerk', status: 'open' },
    });
    expect(again.body).toEqual(first.body);
    expect(await colleague.verdict(`/v1/tasks/${first.body.id}/start`)).toBe('409 CASE_LOCKED');
    await clerk.post(taskPath(claim, 'estimate', 'release'));
    expect((await colleague.complete(await read(claim), ONE_OFF, { roof: 'ok' })).dossier).toEqual({ roof: 'ok' });
    expect((await api.story(claim, /^Task/)).filter((line) => line.includes(ONE_OFF))).toEqual([
      `TaskCreated ${ONE_OFF} clerk`,
      `TaskCompleted ${ONE_OFF} colleague`,
    ]);
    const { items } = await clerk.get(`/v1/cases/${claim.id}/timeline`);
    expect(items.map(({ text }) => text)).toContain('"Call" was added by clerk for colleague.');
  });

  test('that is required keeps its phase open until it is withdrawn, which waits for the lock', async () => {
    const claim = await api.run('damage');
    const { id } = await clerk.post(`/v1/cases/${claim.id}/tasks`, {
      name: 'Call',
      assignee: 'somebody',
      phase: 'handling',
      required: true,
    });
    await clerk.complete(claim, 'estimate', { approved: true });
    expect(await colleague.verdict(`/v1/tasks/${id}/withdraw`)).toBe('403 NOT_ALLOWED');
    await colleague.post(taskPath(claim, 'add-note', 'start'));

    const parked = await clerk.post(`/v1/tasks/${id}/withdraw`, {}, waiting);
    expect(parked).toMatchObject({ status: 'active', parked: [{ type: 'WithdrawTask', reason: 'CASE_LOCKED' }] });
    await colleague.post(taskPath(claim, 'add-note', 'release'));

    expect((await read(claim)).status).toBe('completed');
  });

  test('takes no lock in a process that does without', async () => {
    await api.deploy(model('unlocked', { 'caseline:lock': 'none' }).userTask('file'));
    const unlocked = await api.run('unlocked');
    const { id } = await clerk.post(`/v1/cases/${unlocked.id}/tasks`, { name: 'Call' });

    await clerk.post(`/v1/tasks/${id}/start`);

    expect((await read(unlocked)).lock).toBeNull();
  });

  test('is cancelled with its case, and refused where it does not fit', async () => {
    const claim = await api.run('damage');
    const add = (body) => clerk.verdict(`/v1/cases/${claim.id}/tasks`, body);
    const { id } = await clerk.post(`/v1/cases/${claim.id}/tasks`, { name: 'Call' });
    await colleague.post(`/v1/tasks/${id}/start`);

    expect(await clerk.verdict(`/v1/tasks/${id}/withdraw`)).toBe('409 TASK_STARTED');
    expect(await clerk.verdict(taskPath(claim, 'estimate', 'withdraw'))).toBe('409 TASK_NOT_ONE_OFF');
    for (const phase of ['estimate', 'damage', 'none'])
      expect(await add({ name: 'x', phase })).toBe('409 PHASE_NOT_OPEN');
    for (const body of [{}, { name: ' ' }, { name: 'x', phaseVisit: 1 }, { name: 'x', dueAt: 'soon' }])
      expect(await add(body)).toBe('400 REQUEST_INVALID');
    expect(await add({ name: 'a\u0000b' })).toBe('400 DATA_NOT_STORABLE');
    await api.post(`/v1/cases/${claim.id}/cancel`, {}, waiting);
    expect((await api.get(`/v1/tasks/${id}`)).status).toBe('cancelled');
    expect(await add({ name: 'x' })).toBe('409 CASE_NOT_ACTIVE');
    await api.post(`/v1/cases/${claim.id}/erase`);
    expect((await api.call('GET', `/v1/cases/${claim.id}/plan`)).status).toBe(410);
  });
});
