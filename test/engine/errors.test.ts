import { expect, test } from 'vitest';
import { BpmnError, isBpmnError, PermanentFailure } from '../../engine/handler-errors.js';
import { catches } from '../../engine/index.js';
import { model, NON_INTERRUPTING } from './model-builder.js';
import { start } from './test-case.js';

const payment = () =>
  model()
    .serviceTask('pay')
    .boundary('any', 'pay', { error: null, codeVariable: 'code', messageVariable: 'why' })
    .userTask('investigate')
    .boundary('no-funds', 'pay', { error: 'NO_FUNDS' })
    .userTask('remind');

test('a boundary that names the code comes before a catch-all', async () => {
  const order = await start(payment());

  order.throwError('pay', 'NO_FUNDS', { balance: 3 });

  expect(order.open).toEqual(['remind']);
  expect(order.passed).toEqual(['start', 'no-funds']);
  expect(order.state.dossier).toEqual({ balance: 3 });
  expect(order.eventsOf('ElementCancelled')).toMatchObject([{ elementId: 'pay' }]);
});

test('a catch-all stores the code and the message', async () => {
  const order = await start(payment());
  const error = { code: 'STOLEN', message: 'Card blocked' };

  order.send({ type: 'CompleteTask', tokenId: order.tokenAt('pay'), variables: {}, error });

  expect(order.open).toEqual(['investigate']);
  expect(order.state.dossier).toEqual({ code: 'STOLEN', why: 'Card blocked' });
});

test("a catch-all leaves Caseline's own codes alone, and the task stays open", async () => {
  // Given
  const order = await start(payment());
  const task = { model: order.model, state: order.state, context: order.context, tokenId: order.tokenAt('pay') };
  expect(['OTHER', 'caseline:unavailable'].map((code) => catches(task, { kind: 'error', code }))).toEqual([
    true,
    false,
  ]);
  // When
  const outcome = order.throwError('pay', 'caseline:unavailable');
  // Then
  expect(outcome).toMatchObject({ rejection: { code: 'ERROR_NOT_CAUGHT' } });
  expect(order.complete('pay').kind).toBe('accepted');
});

test('a failure after a catch keeps the error, and does not revive the task', async () => {
  // Given
  const claim = await start(
    model().userTask('review').boundary('no', 'review', { error: 'NO', codeVariable: 'code' }).when('${ready}').end(),
  );
  const tokenId = claim.tokenAt('review');
  // When
  claim.throwError('review', 'NO');
  // Then
  expect(claim.state.dossier).toEqual({ code: 'NO' });
  expect(claim.send({ type: 'CompleteTask', tokenId, variables: {} }).kind).toBe('rejected');
  // When
  claim.editDossier({ ready: true });
  claim.retry();
  // Then
  expect(claim.passed).toEqual(['start', 'no', 'end']);
});

test('a BpmnError is told from anything else that a handler may throw', () => {
  const thrown = [new BpmnError('NO'), new PermanentFailure('no'), { code: 'NO' }, null];

  expect(thrown.map(isBpmnError)).toEqual([true, false, false, false]);
});

test.each([
  ['URGENT', 'named'],
  ['OTHER', 'any'],
])('a person raises the escalation %s, which goes to "%s" and leaves the task open', async (code, catcher) => {
  const builder = model().userTask('review').boundary('any', 'review', { escalation: null }, NON_INTERRUPTING);
  const claim = await start(builder.boundary('named', 'review', { escalation: 'URGENT' }, NON_INTERRUPTING));

  claim.send({ type: 'Escalate', tokenId: claim.tokenAt('review'), code, variables: { why: 'fraud' } });

  expect([claim.passed, claim.open, claim.state.dossier]).toEqual([['start', catcher], ['review'], { why: 'fraud' }]);
});
