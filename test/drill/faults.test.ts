import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EventOrder } from '../../drill/faults/event-order.js';
import { kinds } from '../../drill/faults/kinds.js';
import { readOptions } from '../../drill/faults/options.js';
import { checkResumption } from '../../drill/faults/report.js';
import { scheduleOf } from '../../drill/faults/schedule.js';

test('a seed gives one schedule, in which no kind comes again before all have come', () => {
  const options = readOptions(['--seed', '7'], false);
  const all = Object.keys(kinds);

  const schedule = scheduleOf(options);

  expect(schedule).toHaveLength(50);
  expect(new Set(schedule.slice(0, all.length).map(({ kind }) => kind))).toEqual(new Set(all));
  expect(scheduleOf(options)).toEqual(schedule);
  expect(scheduleOf({ ...options, seed: 8 })).not.toEqual(schedule);
});

test.each([
  [['--cases', '0'], '--cases must be a whole number above 0'],
  [['--relay', 'pigeon'], '--relay must be debezium or poller'],
  [['--only', 'kill-postgres'], 'no fault "kill-postgres" with the relay debezium on a borrowed stack'],
  [['--only', 'drop-slot', '--relay', 'poller'], 'no fault "drop-slot" with the relay poller'],
])('%j is refused', (args, message) => {
  expect(() => readOptions(args, true)).toThrow(message);
});

test('an event may come again, but neither early nor never', () => {
  const order = new EventOrder();
  const met = { repeated: [1, 2, 1, 2, 3], early: [1, 3, 2], short: [1, 2] };
  for (const [caseId, sequences] of Object.entries(met)) for (const each of sequences) order.meet(caseId, each);

  const violations = order.violations(new Map([...Object.keys(met), 'absent'].map((caseId) => [caseId, 3])));

  expect(violations.map(({ caseId }) => caseId)).toEqual(['early', 'short', 'absent']);
});

test("the limit on resuming holds for Caseline's processes, and not for the servers", () => {
  const outcomes = [
    { kind: 'kill-worker', victim: 'worker-1', withoutIt: 14.9, afterReturn: 20 },
    { kind: 'freeze-api', victim: 'api-2', withoutIt: 15.1, afterReturn: 1 },
    { kind: 'kill-broker', victim: 'Kafka broker 1', withoutIt: 40, afterReturn: 1 },
  ] as const;

  const { checked, examples } = checkResumption([...outcomes], 15);

  expect({ checked, examples }).toEqual({
    checked: 2,
    examples: [{ caseId: null, detail: 'freeze-api of api-2: 15.1 s.' }],
  });
});

test('docs/drill.md names every kind of fault', () => {
  const page = readFileSync('docs/drill.md', 'utf8');

  expect(Object.keys(kinds).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
