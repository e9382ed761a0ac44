import { expect, test } from 'vitest';
import { isUndoneLater, variablesOf } from '../../engine/index.js';
import { model, multiInstance, text } from './model-builder.js';
import { start } from './test-case.js';

const trip = (handler: Record<string, string>) =>
  model()
    .serviceTask('flight')
    .serviceTask('hotel')
    .throwEvent('undo', { compensate: null })
    .undoneBy('unfly', 'flight', 'serviceTask', handler)
    .undoneBy('unstay', 'hotel', 'serviceTask', handler);

test('inline handlers run latest first, each with the result of its own activity', async () => {
  const booking = await start(trip({ 'camunda:class': 'Undo' }));

  booking.complete('flight', { reference: 'F-1' });
  booking.complete('hotel', { reference: 'H-1' });

  expect(booking.work().map(({ undoes }) => undoes)).toEqual([
    { elementId: 'hotel', variables: { reference: 'H-1' } },
    { elementId: 'flight', variables: { reference: 'F-1' } },
  ]);
  expect(booking.state.status).toBe('completed');
});

test('queued handlers open together, and that of an earlier activity is held until the later has ended', async () => {
  // Given
  const booking = await start(trip({ 'camunda:type': 'external', 'camunda:topic': 'undo' }));
  const held = () => booking.open.filter((id) => isUndoneLater(booking.state, booking.tokenAt(id)));
  booking.complete('flight');
  booking.complete('hotel');
  expect([booking.open, held()]).toEqual([['unstay', 'unfly'], ['unfly']]);
  // When
  booking.complete('unstay');
  // Then
  expect([booking.open, held()]).toEqual([['unfly'], []]);
});

test('a long compensation goes in windows, latest first', async () => {
  const loop = multiInstance({ isSequential: 'true' }, text('loopCardinality', '250'));
  const saga = model().element('task', 'book', {}, loop).undoneBy('undo', 'book');
  const claim = await start(saga.throwEvent('back', { compensate: null }).end());
  const undone = [];

  expect(claim.open).toHaveLength(100);
  while (claim.open.length > 0) {
    undone.push(variablesOf(claim.state, claim.tokenAt('undo')).loopCounter);
    claim.complete('undo');
  }

  expect([undone, claim.state.status]).toEqual([Array.from({ length: 250 }, (_, index) => 249 - index), 'completed']);
});
