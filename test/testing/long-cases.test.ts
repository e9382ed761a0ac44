import { expect, test } from 'vitest';
import { cycleBoundary, path, projectWith, START, service, user } from './projects.js';

test.each([
  ['parallel', 'false', 'false'],
  ['sequential', 'true', 'false'],
  ['inline', 'false', 'true'],
])('a %s multi-instance of 10,000 items calls its handler once for each', async (_, isSequential, isInline) => {
  const loop = `<multiInstanceLoopCharacteristics isSequential="${isSequential}" camunda:collection="\${items}" camunda:elementVariable="item"/>`;
  const items = Array.from({ length: 10_000 }, (_, index) => index);
  const seen: unknown[] = [];
  const project = await projectWith([path(START, service('pack', loop, `caseline:inline="${isInline}"`))], {
    tasks: { pack: ({ dossier }) => void seen.push(dossier.item) },
  });

  const order = await project.start('order', { items });

  order.expect({ status: 'completed', passed: { pack: 10_000 } });
  expect(seen).toEqual(items);
});

test('a cycle fires for every period', async () => {
  const project = await projectWith([path(START, user('review')), cycleBoundary('remind', 'review', 'R/PT1H')]);

  const order = await (await project.start('order')).advance('P1Y');

  order.expect({ passed: { remind: 365 * 24 } });
  expect(order.now).toEqual(new Date('2027-01-05T09:00:00Z'));
});

test.each([
  ['<endEvent id="reminded"/>', '"remind" fired over 50000 times'],
  [user('phone'), 'over 2000 tokens have piled up'],
])('years of a cycle of one second end in an error (%#)', async (next, cause) => {
  const project = await projectWith([
    path(START, user('review')),
    path(cycleBoundary('remind', 'review', 'R/PT1S'), next),
  ]);
  const order = await project.start('order');

  await expect(order.advance('P10Y')).rejects.toThrow(`The case does not come to rest: ${cause}`);
});

const endless = (attributes: string) =>
  projectWith([path(START, service('poll', '', attributes), '<task id="again"/>', 'poll')], {
    tasks: { poll: () => ({}) },
  });

test('an endless loop through a queued handler ends in an error', async () => {
  await expect((await endless('')).start('order')).rejects.toThrow('"poll" was entered over 50000 times');
});

test('an endless loop through an inline handler ends in an incident, as in production', async () => {
  const order = await (await endless('caseline:inline="true"')).start('order');

  expect(order.incidents.map(({ code }) => code)).toEqual(['ENDLESS_LOOP']);
});
