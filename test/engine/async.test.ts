import { expect, test } from 'vitest';
import { ASYNC_AFTER, ASYNC_BEFORE, model, NOT_EXCLUSIVE } from './model-builder.js';
import { start } from './test-case.js';

test.each([
  ['asyncBefore', ASYNC_BEFORE, ['start', 'a']],
  ['async', { 'camunda:async': 'true' }, ['start', 'a']],
  ['asyncAfter', ASYNC_AFTER, ['start', 'a', 'b']],
])('a failure rolls back to %s and no further', async (_name, marker, kept) => {
  // Given
  const claim = await start(model().task('a').task('b', marker).exclusive('check').when('${valid}').end());
  expect(claim.passed).toEqual(kept);
  // When
  claim.editDossier({ valid: true });
  claim.retry();
  // Then
  expect(claim.passed).toEqual(['start', 'a', 'b', 'check', 'end']);
  expect(claim.eventsOf('Deferred')).toEqual([]);
});

test('a failure after a save point leaves the other branches alone', async () => {
  const claim = await start(
    model().parallel('fork').task('a', ASYNC_BEFORE).when('${missing}').end().from('fork').userTask('b'),
  );

  expect(claim.open).toEqual(['b']);
  expect(claim.failures).toMatchObject([{ elementId: 'a' }]);
});

test.each([
  ['not exclusive', {}, NOT_EXCLUSIVE, {}],
  ['of negative priority', {}, { 'camunda:jobPriority': '-1' }, { bulk: true }],
  ['not exclusive, in a bulk process', { 'camunda:jobPriority': '-5' }, NOT_EXCLUSIVE, { bulk: true }],
])('a save point that is %s waits for Continue', async (_name, process, attributes, lane) => {
  // Given
  const claim = await start(model('claim', process).task('a', { ...ASYNC_BEFORE, ...attributes }));
  expect(claim.events.at(-1)).toStrictEqual({ type: 'Deferred', tokenId: 2, elementId: 'a', ...lane });
  expect(claim.passed).toEqual(['start']);
  // When
  claim.send({ type: 'Continue', tokenId: 2 });
  // Then
  expect(claim.state.status).toBe('completed');
});

test('a repeated Continue does not pass the next save point of the same element', async () => {
  // Given
  const claim = await start(model().task('a', { ...ASYNC_BEFORE, ...ASYNC_AFTER, ...NOT_EXCLUSIVE }));
  const [before] = claim.eventsOf('Deferred');
  const command = { type: 'Continue', tokenId: before?.tokenId ?? -1 } as const;
  claim.send(command);
  // When
  const outcome = claim.send(command);
  // Then
  expect(outcome).toMatchObject({ rejection: { code: 'NOT_AT_SAVE_POINT' } });
  expect(claim.eventsOf('Deferred')).toHaveLength(2);
});

test('a stretch that fails defers nothing', async () => {
  const claim = await start(
    model()
      .parallel('fork')
      .task('a', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE })
      .from('fork')
      .task('b')
      .when('${missing}')
      .end(),
  );

  expect(claim.events).toMatchObject([{ type: 'Failed' }]);
});

test('a loop through exclusive save points is still bounded', async () => {
  const claim = await start(model().task('a', ASYNC_BEFORE).to('a'));

  expect(claim.failures).toMatchObject([{ failure: { code: 'ENDLESS_LOOP' } }]);
});

test('Cancel ends every token, wherever it stands', async () => {
  // Given
  const builder = model().parallel('fork').userTask('review', { 'caseline:expiry': 'P1D' });
  builder.from('fork').catchEvent('paid', { message: 'paid' });
  builder.from('fork').task('later', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE });
  const claim = await start(builder, { amount: 5 });
  const [later, review] = claim.waits.map(({ tokenId }) => tokenId);
  // When
  const outcome = claim.send({ type: 'Cancel' });
  // Then
  expect(outcome).toMatchObject({
    state: { status: 'cancelled', dossier: { amount: 5 }, process: { tokens: [] } },
    events: [
      { type: 'Withdrawn', tokenId: later },
      { type: 'ElementCancelled', elementId: 'paid' },
      { type: 'ElementCancelled', elementId: 'review' },
      { type: 'Withdrawn', tokenId: review },
      { type: 'CaseCancelled' },
    ],
  });
  expect(claim.send({ type: 'Cancel' })).toMatchObject({ rejection: { code: 'CASE_NOT_ACTIVE' } });
});

test('SetVariables changes the fields that it names, and moves nothing', async () => {
  const claim = await start(model().userTask('review'), { amount: 5, note: 'x' });

  const outcome = claim.send({ type: 'SetVariables', variables: { note: null } });

  expect(outcome).toMatchObject({ events: [], state: { dossier: { amount: 5, note: null } } });
});
