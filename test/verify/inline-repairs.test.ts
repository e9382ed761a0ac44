// An operator acts on a case while its inline task is on its way to a worker, or back.
import { afterAll, expect, test } from 'vitest';
import { runInline } from '../../streams/worker/run-inline.js';
import { ASYNC_BEFORE, model } from '../engine/model-builder.js';
import { ByHand } from './by-hand.js';
import { openSites } from './sites.js';

const sites = await openSites();
afterAll(() => sites.close().then(sites.remove));

const order = model('order').exclusive('check').when('${wanted}').inlineTask('book').userTask('ship');
order.from('check').when('${!wanted}').userTask('explain');
const pair = model('pair').parallel('fork').userTask('first').from('fork').inlineTask('second', ASYNC_BEFORE);
const world = await ByHand.open(await sites.setUp('repairs'));
await world.deploy(order, pair);

const liveTasks = (caseId: string) =>
  world.sql('select * from caseline.tasks where case_id = $1 and ended_at is null', caseId);

test.each([
  { wanted: true, booked: 1, open: 'ship' },
  { wanted: false, booked: 0, open: 'explain' },
])(
  'a callback commits only if the edited case still passes its task (wanted: $wanted)',
  async ({ wanted, booked, open }) => {
    const id = await world.start('order', { wanted: true });
    let callbacks = 0;
    const handler = async () => ({
      kind: 'completed',
      result: { variables: {} },
      callbacks: [async () => callbacks++],
    });
    let claims = await world.claim(id);
    await world.repair(id, { type: 'EditDossier', variables: { wanted } });
    await world.settle();

    for (; claims.length > 0; claims = await world.claim(id))
      for (const claim of claims) await world.end(claim, await runInline(claim.taskId, claim.work, handler));

    expect(callbacks).toBe(booked);
    expect(await liveTasks(id)).toMatchObject([{ element_id: open }]);
  },
);

test('a task that is given its result while the lock is kept for it does not keep the lock for ever', async () => {
  const id = await world.start('pair');
  await world.take(id, 'first');
  await world.claim(id);
  await world.handIn(id, 'first');
  await world.settle();
  const [turn] = await liveTasks(id);
  expect(turn).toMatchObject({ status: 'open', locked_at: expect.any(Date), wake_at: expect.any(Date) });

  await world.repair(id, { type: 'SupplyResult', taskId: turn.id, variables: {} });
  await world.settle();

  expect(await liveTasks(id)).toMatchObject([{ supplied: { second: {} }, wake_at: turn.wake_at }]);
});
