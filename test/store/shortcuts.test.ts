// A worker applies its own result, and goes on with the case's next task.
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { onCase } from '../../store/requests.js';
import { recordResults } from '../../store/tasks/results.js';
import { verify } from '../../store/verify/verify.js';
import { model } from '../engine/model-builder.js';
import { startVerified } from '../support/verified.js';
import { ByHand } from '../verify/by-hand.js';
import { openSites, violationsIn } from '../verify/sites.js';

const work = { 'camunda:topic': 'work' };
const twoSteps = (id: string) => model(id).serviceTask('first', work).serviceTask('second', work).end();

describe('with its result', async () => {
  const sites = await openSites();
  const world = await ByHand.open(await sites.setUp('turns'));
  const onEvent = (id: string, event) => twoSteps(id).eventSubprocess('stop', event, (inner) => inner.userTask('tidy'));
  const beside = model('beside')
    .parallel('fork')
    .userTask('form')
    .from('fork')
    .serviceTask('first', work)
    .serviceTask('second', work);
  await world.deploy(
    twoSteps('pair'),
    onEvent('stoppable', { message: 'stop' }),
    onEvent('alarmed', { signal: 'alarm' }),
    onEvent('overdue', { duration: 'PT0S' }),
    beside,
  );
  afterAll(async () => {
    await world.settle();
    const violations = violationsIn(await verify(world.store));
    await sites.close().then(sites.remove);
    expect(violations).toEqual([]);
  });

  async function finish(claim, offer = {}) {
    const outcome = { kind: 'completed', result: { variables: { done: true } }, callbacks: [] };
    const shortcuts = { worker: 'worker', hasHandler: () => true, wants: () => true, ...offer };
    const [{ next }] = await recordResults(world.store, [{ ...claim, outcome, shortcuts }]);
    return next;
  }
  async function begun(type: string, businessKey?: string) {
    const id = await world.start(type, {}, businessKey);
    const [claim] = await world.claim(id);
    return { id, claim };
  }
  const tasksOf = async (id: string) =>
    (await world.sql('select element_id, status from caseline.tasks where case_id = $1 order by id', id)).map(
      ({ element_id, status }) => `${element_id} ${status}`,
    );
  const sentFor = async (id: string) =>
    (await world.sql(`select topic from caseline.outbox where key = $1 and topic !~ 'events' order by seq`, id)).map(
      ({ topic }) => topic,
    );

  test('a worker gets the next task and its fresh data, and neither goes through a topic', async () => {
    const { id, claim } = await begun('pair');

    const next = await finish(claim);

    expect(next.work.call).toMatchObject({ elementId: 'second', variables: { done: true } });
    expect(await tasksOf(id)).toEqual(['first completed', 'second started']);
    expect(await sentFor(id)).toEqual(['turns.tasks.backend']);
  });

  test('a next task that it does not want is sent to its pool', async () => {
    const { id, claim } = await begun('pair');

    expect(await finish(claim, { wants: () => false })).toBeUndefined();

    expect(await tasksOf(id)).toEqual(['first completed', 'second open']);
    expect(await sentFor(id)).toEqual(['turns.tasks.backend', 'turns.tasks.backend']);
  });

  test('it does not overtake a cancellation that was accepted before', async () => {
    const { id, claim } = await begun('pair');
    await world.repair(id, { type: 'CancelCase' });

    expect(await finish(claim)).toBeUndefined();
    await world.settle();

    expect(await tasksOf(id)).toEqual(['first cancelled']);
  });

  test('it goes on again once the commands have arrived', async () => {
    const { id, claim } = await begun('pair');
    await world.repair(id, { type: 'EditDossier', variables: { urgent: true } });
    await world.settle();

    expect((await finish(claim)).work.call.variables).toEqual({ urgent: true, done: true });
  });

  test.each(['caseId', 'correlationKey'])('it does not overtake a message that was sent by %s', async (address) => {
    const { id, claim } = await begun('stoppable', address);
    await world.send({ name: 'stop', [address]: address === 'caseId' ? id : address });

    expect(await finish(claim)).toBeUndefined();
    await world.settle();

    expect(await tasksOf(id)).toEqual(['first completed', 'second cancelled', 'tidy open']);
  });

  test('a command that arrives in one lane does not let it overtake in the other', async () => {
    const { id, claim } = await begun('pair');
    await world.repair(id, { type: 'CancelCase' });
    const edit = { type: 'EditDossier', variables: { late: true } };
    await world.apply([
      await world.request(onCase(id, (file) => file.enqueue({ actor: 'admin', lane: 'bulk' }, edit))),
    ]);

    expect(await finish(claim)).toBeUndefined();

    expect(await tasksOf(id)).toEqual(['first completing']);
  });

  test.each([
    ['a signal may be on its way', 'alarmed', {}],
    ['a timer is due', 'overdue', {}],
    ['the worker lacks a handler that the model needs', 'pair', { hasHandler: () => false }],
  ])('the result is left to the processor if %s', async (_, type, offer) => {
    const { id, claim } = await begun(type);

    expect(await finish(claim, offer)).toBeUndefined();

    expect(await tasksOf(id)).toEqual(['first completing']);
  });

  test('the lock is left free between two tasks while a person is asked', async () => {
    const { id, claim } = await begun('beside');

    expect(await finish(claim)).toBeUndefined();

    expect(await tasksOf(id)).toEqual(['form open', 'first completed', 'second open']);
  });

  test('it gets no task whose type is paused', async () => {
    const { id, claim } = await begun('pair');
    await world.sql(`insert into caseline.pauses values (gen_random_uuid(), 'task-type', 'work', 'admin', now())`);
    onTestFinished(() => world.sql('delete from caseline.pauses'));

    expect(await finish(claim)).toBeUndefined();

    expect(await tasksOf(id)).toEqual(['first completed', 'second open']);
  });
});

test('a case that loops gives up the only slot after its time', async () => {
  let hasOtherRun = false;
  const tasks = {
    spin: () => ({ goesOn: !hasOtherRun }),
    work() {
      hasOtherRun = true;
    },
  };
  const { api, stop } = await startVerified(
    { tasks },
    { CASELINE_WORKER_CONCURRENCY: '1', CASELINE_WORKER_SHORTCUT_MS: '100' },
  );
  onTestFinished(stop);
  const loop = model('loop').serviceTask('spin', { 'camunda:topic': 'spin' }).exclusive('again');
  await api.deploy(loop.when('${goesOn}').to('spin').from('again').when('${!goesOn}').end());
  await api.deploy(twoSteps('pair'));

  const looping = await api.start('loop');

  expect((await api.run('pair')).status).toBe('completed');
  await api.completed(looping.id);
});
