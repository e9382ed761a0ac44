import { expect, test } from 'vitest';
import { model } from './model-builder.js';
import { start } from './test-case.js';

test('a failure keeps the result handed in, undoes all after it, and can be retried', async () => {
  // Given
  const claim = await start(
    model()
      .userTask('review')
      .parallel('fork')
      .userTask('notify')
      .from('fork')
      .exclusive('pay')
      .when('${funded}')
      .end(),
  );
  const tokenId = claim.tokenAt('review');
  // When
  const outcome = claim.complete('review', { approved: true });
  // Then
  expect(outcome).toMatchObject({ events: [{ type: 'Failed', tokenId, elementId: 'pay' }] });
  expect(claim.state.dossier).toEqual({ approved: true });
  // When
  claim.editDossier({ funded: true });
  claim.retry();
  // Then
  expect(claim.passed).toEqual(['start', 'review', 'fork', 'pay', 'end']);
  expect(claim.open).toEqual(['notify']);
});

test('a case whose first stretch fails stands before its start event', async () => {
  // Given
  const claim = await start(model().exclusive('check').when('${valid}').end());
  expect(claim.events).toMatchObject([{ type: 'Failed', elementId: 'check' }]);
  // When
  claim.editDossier({ valid: true });
  claim.retry();
  // Then
  expect(claim.passed).toEqual(['start', 'check', 'end']);
});

test('a failure after a join gives back the tokens that the join took', async () => {
  // Given
  const claim = await start(
    model()
      .parallel('fork')
      .userTask('a')
      .parallel('join')
      .exclusive('check')
      .when('${valid}')
      .end()
      .from('fork')
      .userTask('b')
      .to('join'),
  );
  claim.complete('a');
  claim.complete('b');
  // When
  claim.editDossier({ valid: true });
  claim.retry();
  // Then
  expect(claim.failures).toHaveLength(1);
  expect(claim.state.status).toBe('completed');
});

test.each([
  ['a loop', model().task('a').task('b').to('a')],
  ['a loop that forks', model().task('a').to('a').to('a').to('a')],
])('%s without end is a failure', async (_name, builder) => {
  const claim = await start(builder);

  expect(claim.events).toMatchObject([{ type: 'Failed', failure: { code: 'ENDLESS_LOOP' } }]);
  expect(claim.state.process.tokens).toHaveLength(1);
});

test('a late result cannot complete a later visit to the same task', async () => {
  // Given
  const claim = await start(model().userTask('review').to('review'));
  const tokenId = claim.tokenAt('review');
  claim.complete('review');
  // When
  const outcome = claim.send({ type: 'CompleteTask', tokenId, variables: {} });
  // Then
  expect(outcome).toMatchObject({ rejection: { code: 'TASK_NOT_OPEN' } });
});

test('a task whose result is stored cannot be completed again, even if what follows failed', async () => {
  // Given
  const claim = await start(model().userTask('review').when('${missing}').end());
  const tokenId = claim.tokenAt('review');
  claim.complete('review');
  // When
  const outcome = claim.send({ type: 'CompleteTask', tokenId, variables: {} });
  // Then
  expect(outcome).toMatchObject({ rejection: { code: 'TASK_NOT_OPEN' } });
});

test('Continue does not skip an open task, and an ended case takes no command', async () => {
  const claim = await start(model().userTask('review'));
  const command = { type: 'Continue', tokenId: claim.tokenAt('review') } as const;

  expect(claim.send(command)).toMatchObject({ rejection: { code: 'NOT_AT_SAVE_POINT' } });
  claim.complete('review');
  expect(claim.send(command)).toMatchObject({ rejection: { code: 'CASE_NOT_ACTIVE' } });
});
