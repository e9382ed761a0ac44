import { expect, test } from 'vitest';
import { Backlog } from '../../streams/backlog.js';

function backlogOf(...parts: [lane: string, partition: number, count: number][]) {
  const backlog = new Backlog();
  for (const [topic, partition, length] of parts) {
    backlog.add(
      topic,
      partition,
      Array.from({ length }, (_, offset) => ({ topic, partition, offset })),
    );
  }
  return backlog;
}

test('partitions take turns, and each keeps its order', () => {
  const backlog = backlogOf(['normal', 0, 100], ['normal', 1, 2]);

  const taken = [...backlog.take(1), ...backlog.take(1), ...backlog.take(4)];

  expect(taken.map(({ partition, offset }) => `${partition}:${offset}`)).toEqual([
    '0:0',
    '1:0',
    '0:1',
    '0:2',
    '1:1',
    '0:3',
  ]);
});

test.each([1, 50])('taken %i at a time, normal work goes first and bulk keeps a tenth', (limit) => {
  const backlog = backlogOf(['bulk', 0, 5000], ['normal', 0, 5000]);

  const taken = Array.from({ length: 2000 / limit }, () => backlog.take(limit)).flat();

  expect(taken[0].topic).toBe('normal');
  expect(taken.filter(({ topic }) => topic === 'bulk').length / taken.length).toBeCloseTo(0.1, 2);
});
