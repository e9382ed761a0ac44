import { expect, test } from 'vitest';
import { model, NON_INTERRUPTING } from './model-builder.js';
import { CONTEXT, HOUR, start, TestCase } from './test-case.js';

const dueTimes = (subject: TestCase) => subject.timers.map(({ dueAt }) => new Date(dueAt).toISOString().slice(0, 16));
const reminded = (cycle: string) =>
  model().userTask('review').boundary('remind', 'review', { cycle }, NON_INTERRUPTING);
const fireNext = (subject: TestCase) => subject.send({ type: 'Trigger', tokenId: subject.timers[0]?.tokenId ?? -1 });

test.each([
  [{ duration: 'P1Y1M1DT1H' }, '2027-02-06T10:00'],
  [{ duration: 'PT${minutes}M' }, '2026-01-05T09:15'],
  [{ duration: '= duration("PT" + string(minutes) + "M")' }, '2026-01-05T09:15'],
  [{ date: '2026-03-01T12:00:00+02:00' }, '2026-03-01T10:00'],
  [{ date: '2026-03-01T12:00:00' }, '2026-03-01T12:00'],
  [{ date: '2020-01-01' }, '2020-01-01T00:00'],
  [{ date: '= now() + duration("P2D")' }, '2026-01-07T09:00'],
  [{ cycle: 'R3/PT2H' }, '2026-01-05T11:00'],
  [{ cycle: 'R/2026-02-01T08:00:00Z/P1D' }, '2026-02-01T08:00'],
  [{ cycle: 'R/2025-02-01T08:00:00Z/P1D' }, '2026-01-06T08:00'],
  [{ cycle: 'R2/2025-02-01T08:00:00Z/P1D' }, '2026-01-05T09:00'],
])('a timer %j is due at %s', async (timer, due) => {
  expect(dueTimes(await start(model().catchEvent('wait', timer), { minutes: 15 }))).toEqual([due]);
});

test('a timer never fires early, and fires once', async () => {
  // Given
  const claim = await start(model().catchEvent('wait', { duration: 'PT1H' }).userTask('next'));
  const trigger = { kind: 'timer', dueAt: CONTEXT.now + HOUR };
  expect(claim.subscriptions).toStrictEqual([{ tokenId: 3, elementId: 'wait', trigger }]);
  // When, then
  claim.skipTo(trigger.dueAt - 1);
  expect(fireNext(claim)).toMatchObject({ rejection: { code: 'NOT_DUE' } });
  claim.advance(1);
  expect(claim.open).toEqual(['next']);
  expect(claim.send({ type: 'Trigger', tokenId: 3 })).toMatchObject({ rejection: { code: 'NOT_WAITING' } });
});

test('an interrupting timer ends the task and its other subscriptions, even if what follows fails', async () => {
  // Given
  const claim = await start(
    reminded('R/P1D').boundary('late', 'review', { duration: 'PT1H' }).when('${missing}').end(),
  );
  const tokenId = claim.tokenAt('review');
  expect(claim.subscriptions).toMatchObject([{ attachedTo: tokenId }, { attachedTo: tokenId }]);
  // When
  claim.advance(HOUR);
  // Then
  expect(claim.events.slice(-3)).toMatchObject([
    { type: 'ElementCancelled', elementId: 'review', elementType: 'userTask' },
    { type: 'Withdrawn', tokenId },
    { type: 'Failed', elementId: 'late' },
  ]);
  expect(claim.subscriptions).toEqual([]);
});

test('a stored result cannot be interrupted, even if what follows fails', async () => {
  const claim = await start(reminded('R/PT1H').from('review').when('${missing}').end());

  claim.complete('review');

  expect(claim.failures).toHaveLength(1);
  expect(claim.subscriptions).toEqual([]);
});

test('a cycle fires as often as it says, each time under a new id, and leaves the task open', async () => {
  const claim = await start(reminded('R3/PT1H'));
  const ids = [claim.timers[0]?.tokenId];

  claim.advance(9 * HOUR, () => ids.push(...claim.timers.map(({ tokenId }) => tokenId)));

  expect(claim.passed).toEqual(['start', 'remind', 'remind', 'remind']);
  expect(new Set(ids).size).toBe(3);
  expect(claim.open).toEqual(['review']);
});

test('a cycle that missed periods fires once, and keeps its rhythm', async () => {
  const claim = await start(reminded('R/PT1H'));

  claim.skipTo(CONTEXT.now + 5.5 * HOUR);
  claim.advance(0);

  expect(claim.passed).toEqual(['start', 'remind']);
  expect(dueTimes(claim)).toEqual(['2026-01-05T15:00']);
});

test('a monthly cycle returns to its day after a short month', async () => {
  const claim = new TestCase(await reminded('R3/P1M').build(), {}, { ...CONTEXT, now: Date.parse('2028-01-31') });
  const due = dueTimes(claim);

  claim.advance(100 * 24 * HOUR, () => due.push(...dueTimes(claim)));

  expect(due).toEqual(['2028-02-29T00:00', '2028-03-31T00:00', '2028-04-30T00:00']);
});

test.each([[{}], [{ cycle: null }], [{ cycle: 5 }], [{ cycle: 'secret' }]])(
  'a timer whose expression meets %j fails the stretch, and opens no task',
  async (dossier) => {
    const claim = await start(reminded('${cycle}'), dossier);

    expect(claim.events).toMatchObject([{ type: 'Failed', failure: { code: 'EXPRESSION_FAILED' } }]);
    expect(claim.failures[0]?.failure.message).toMatch(/^The timeCycle of "remind" failed: (?!.*secret)/);
    expect(claim.subscriptions).toEqual([]);
  },
);
