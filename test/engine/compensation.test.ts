import { expect, test } from 'vitest';
import { isUndoneLater } from '../../engine/index.js';
import { model } from './model-builder.js';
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
