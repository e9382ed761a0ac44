import { describe, expect, test } from 'vitest';
import { model } from './model-builder.js';
import { start } from './test-case.js';

describe('a sequence', () => {
  test('reports each element, and waits at a task', async () => {
    // Given
    const claim = await start(model().userTask('review', { name: 'Review' }).end());
    // When
    claim.complete('review');
    // Then
    expect(claim.events).toEqual([
      { type: 'ElementEntered', elementId: 'start', elementType: 'startEvent', visit: 1 },
      { type: 'ElementCompleted', elementId: 'start', elementType: 'startEvent', visit: 1 },
      { type: 'ElementEntered', elementId: 'review', elementType: 'userTask', visit: 2 },
      { type: 'TaskCreated', tokenId: 2, elementId: 'review', name: 'Review', spec: { kind: 'user' } },
      { type: 'ElementCompleted', elementId: 'review', elementType: 'userTask', visit: 2 },
      { type: 'ElementEntered', elementId: 'end', elementType: 'endEvent', visit: 3 },
      { type: 'ElementCompleted', elementId: 'end', elementType: 'endEvent', visit: 3 },
      { type: 'CaseCompleted' },
    ]);
    expect(claim.state).toMatchObject({ status: 'completed', process: { tokens: [] } });
  });

  test('passes through plain tasks, manual tasks and milestones, and needs no end event', async () => {
    const claim = await start(model().task('a').element('manualTask', 'b').element('intermediateThrowEvent', 'c'));

    expect(claim.passed).toEqual(['start', 'a', 'b', 'c']);
    expect(claim.state.status).toBe('completed');
  });
});

describe('an exclusive gateway', () => {
  const triage = model()
    .exclusive('size', { default: 'otherwise' })
    .via('otherwise')
    .userTask('small')
    .from('size')
    .when('= amount > 1000')
    .userTask('large')
    .from('size')
    .when('${amount > 100}')
    .userTask('medium');

  test.each([
    [5000, 'large'],
    [500, 'medium'],
    [50, 'small'],
  ])('takes the first flow that holds, else the default: %i is %s', async (amount, task) => {
    expect((await start(triage, { amount })).open).toEqual([task]);
  });

  test('fails when no flow holds', async () => {
    const claim = await start(model().exclusive('size').when('= false').end());

    expect(claim.failures).toMatchObject([{ elementId: 'size', failure: { code: 'NO_FLOW_MATCHED' } }]);
  });
});

describe('a parallel gateway', () => {
  test('runs each branch until it waits before the next one moves', async () => {
    const claim = await start(model().parallel('fork').task('a1').task('a2').from('fork').task('b1').task('b2'));

    expect(claim.passed).toEqual(['start', 'fork', 'a1', 'a2', 'b1', 'b2']);
    expect(claim.eventsOf('CaseCompleted')).toHaveLength(1);
  });

  test('joins one token from each flow, and keeps a second one from the same flow', async () => {
    // Given
    const claim = await start(
      model()
        .parallel('fork')
        .userTask('twice')
        .parallel('join')
        .userTask('after')
        .from('fork')
        .to('twice')
        .from('fork')
        .userTask('once')
        .to('join'),
    );
    // When
    claim.complete('twice');
    claim.complete('twice');
    // Then
    expect(claim.open).toEqual(['once']);
    // When
    claim.complete('once');
    claim.complete('after');
    // Then
    expect(claim.open).toEqual([]);
    expect(claim.state.status).toBe('active');
  });
});

describe('flows that leave a task', () => {
  const checks = model()
    .task('intake', { default: 'otherwise' })
    .when('= medical')
    .userTask('doctor')
    .from('intake')
    .when('= legal')
    .userTask('lawyer')
    .from('intake')
    .via('otherwise')
    .userTask('clerk');

  test('are all taken if they hold', async () => {
    expect((await start(checks, { medical: true, legal: true })).open).toEqual(['doctor', 'lawyer']);
  });

  test('fall back on the default', async () => {
    expect((await start(checks, { medical: false, legal: false })).open).toEqual(['clerk']);
  });

  test('run their target once each when they merge without a gateway', async () => {
    const claim = await start(model().task('split').userTask('file').from('split').to('file'));

    expect(claim.open).toEqual(['file', 'file']);
  });
});

test('an inclusive join waits for a token that only a boundary event could bring, until that token ends', async () => {
  // Given
  const builder = model().parallel('fork').element('inclusiveGateway', 'join').userTask('after');
  const claim = await start(builder.from('fork').userTask('a').boundary('late', 'a', { duration: 'PT1H' }).to('join'));
  expect(claim.open).toEqual(['a']);
  // When
  claim.complete('a');
  // Then
  expect(claim.open).toEqual(['after']);
});
