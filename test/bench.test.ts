import { expect, test } from 'vitest';
import { chartOf } from '../bench/tools/chart.js';
import { burst } from '../bench/tools/throughput.js';

/** Its cases end only when they are counted. */
function queue({ loses = 0 } = {}) {
  const seen = { started: 0, ended: 0, mostUnderWay: 0 };
  const system = { processes: {}, finished: async () => Math.max(0, seen.ended - loses) };
  async function drive() {
    seen.mostUnderWay = Math.max(seen.mostUnderWay, ++seen.started - seen.ended);
  }
  async function count() {
    seen.ended = Math.min(seen.started, seen.ended + 4);
    return seen.started - seen.ended;
  }
  return { seen, run: () => burst(system, { callers: 3, drive, underWay: { most: 10, count } }, 150) };
}

test('a burst keeps to its limit of cases under way, and lasts until the last has ended', async () => {
  const { seen, run } = queue();

  await run();

  expect(seen).toMatchObject({ mostUnderWay: 10, ended: seen.started });
});

test('a burst gives no figure if the store lacks a case', async () => {
  await expect(queue({ loses: 1 }).run()).rejects.toThrow(/were started, but the store shows/);
});

test('the bars of the chart are in proportion to the medians', () => {
  const runs = (...rates: number[]) => rates.map((rate) => ({ rate }));
  const bySystem = new Map(Object.entries({ quick: runs(100, 440, 200), slow: runs(50), floor: runs(9000) }));

  const chart = chartOf(bySystem, { measures: ['rate'], leftOut: ['floor'] });

  expect([...chart.matchAll(/y="-13" width="(\d+)"/g)].map(([, width]) => width)).toEqual(['200', '50']);
});
