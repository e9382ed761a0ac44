import { expect, test } from 'vitest';
import { cycleBoundary, path, projectWith, START, service, user } from './projects.js';

const review = [path(START, user('review'), service('charge')), cycleBoundary('remind', 'review', 'R/P1D')];
const start = async () => (await projectWith(review)).start('order', { total: 5 });

test('an expectation that fails lists each difference, and where the case stands', async () => {
  const order = await (await start()).message('funded');

  expect(() => order.expect({ status: 'completed', dossier: { total: 6, paid: true }, passed: { review: 1 } })).toThrow(
    [
      'status: expected "completed", but it is "active"',
      'dossier.total: expected 6, but it is 5',
      'dossier.paid: expected true, but it is not set',
      'passed.review: expected 1, but it is 0',
      '',
      'Case "order" is active at 2026-01-05T09:00:00.000Z.',
      '  Open     review (user task)',
      '  Waiting  remind (timer 2026-01-06T09:00:00.000Z)',
      '  Buffered message "funded"',
      '  Passed   start',
      '  Dossier  {"total":5}',
    ].join('\n'),
  );
});

test('a misspelt element is named, with the nearest, even where it is expected never to be passed', async () => {
  const order = await start();

  await expect(order.complete('reveiw')).rejects.toThrow('No task is open at "reveiw". Did you mean "review"?');
  expect(() => order.expect({ passed: { chrage: 0 } })).toThrow('no model has this element. Did you mean "charge"?');
});

test('a misspelt mock shows beside the task that it was meant for', async () => {
  const order = await (await projectWith(review, { tasks: { charg: () => ({}) } })).start('order');

  expect(`${await order.complete('review')}`).toContain('charge (task "charge", no handler. Did you mean "charg"?)');
});

test('a forgotten await is named', async () => {
  const order = await start();

  const completing = order.complete('review');

  await expect(order.complete('charge')).rejects.toThrow('Put "await" before it.');
  expect((await completing).open).toEqual(['charge']);
});

test('what a test cannot mean is refused with the cause', async () => {
  const project = await projectWith(review);
  const order = await project.start('order');

  await expect(project.start('claim')).rejects.toThrow('There is no process "claim". The models have: order.');
  await expect(project.start('order', {}, { now: 'Monday' })).rejects.toThrow('"now" is no ISO 8601 time');
  await expect(project.start('order', { total: Number.NaN })).rejects.toThrow('"total" is NaN');
  await expect(order.advance('2 days')).rejects.toThrow('"2 days" is no ISO 8601 duration');
  await expect(order.fail('review')).rejects.toThrow('only an automatic task can fail');
  await expect(order.throwError('review', 'NO')).rejects.toThrow('the BPMN error "NO", which nothing catches');
  await expect(order.retry()).rejects.toThrow('There is no incident to retry.');
  expect(order.open).toEqual(['review']);
});
