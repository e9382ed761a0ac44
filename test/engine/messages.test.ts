import { expect, test } from 'vitest';
import { model, NON_INTERRUPTING } from './model-builder.js';
import { HOUR, start } from './test-case.js';

test.each([
  ['a catch event', model().catchEvent('wait', { message: 'paid' })],
  ['a receive task', model().receiveTask('wait', 'paid')],
  ['a computed name', model().receiveTask('wait', '= "pa" + "id"')],
])('%s keeps the payload, even if what follows fails', async (_name, builder) => {
  // Given
  const order = await start(builder.when('${ready}').end());
  expect(order.subscriptions).toEqual([
    { tokenId: 3, elementId: 'wait', trigger: { kind: 'message', name: 'paid', key: expect.any(String) } },
  ]);
  // When
  order.deliver('paid', { amount: 7 });
  // Then
  expect(order.state.dossier).toEqual({ amount: 7 });
  expect(order.send({ type: 'Trigger', tokenId: 3 })).toMatchObject({ rejection: { code: 'NOT_WAITING' } });
  // When
  order.editDossier({ ready: true });
  order.retry();
  // Then
  expect(order.passed).toEqual(['start', 'wait', 'end']);
});

test('a boundary that does not interrupt takes every message, until one that does ends the task', async () => {
  // Given
  const builder = model().serviceTask('ship');
  builder.boundary('asked', 'ship', { message: 'ask' }, NON_INTERRUPTING).userTask('answer');
  builder.boundary('withdrawn', 'ship', { message: 'withdraw' }).userTask('refund');
  const order = await start(builder);
  // When
  order.deliver('ask');
  order.deliver('ask');
  order.deliver('withdraw', { reason: 'late' });
  // Then
  expect(order.open).toEqual(['answer', 'answer', 'refund']);
  expect(order.state.dossier).toEqual({ reason: 'late' });
  expect(order.subscriptions).toEqual([]);
});

test('a timer interrupts a receive task', async () => {
  const order = await start(model().receiveTask('paid').boundary('late', 'paid', { duration: 'PT1H' }).end());

  order.advance(HOUR);

  expect(order.passed).toEqual(['start', 'late', 'end']);
  expect(order.state).toMatchObject({ status: 'completed', process: { tokens: [] } });
});

test('no other command gets past a wait for a message', async () => {
  const order = await start(model().receiveTask('paid'));

  for (const { id: tokenId } of order.state.process.tokens) {
    expect(order.send({ type: 'Continue', tokenId }).kind).toBe('rejected');
    expect(order.send({ type: 'CompleteTask', tokenId, variables: {} }).kind).toBe('rejected');
  }
});
