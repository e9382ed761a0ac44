import { isRange } from 'feelin';
import { ORDERINGS } from './ordering.js';

/** One end of a range. An end that is left out lies just inside its value. A point is both its ends. */
interface End {
  readonly value: unknown;
  readonly nudge: -1 | 0 | 1;
}

const endsOf = (value: unknown): [start: End, end: End] =>
  isRange(value)
    ? [
        { value: value.start, nudge: value['start included'] ? 0 : 1 },
        { value: value.end, nudge: value['end included'] ? 0 : -1 },
      ]
    : [
        { value, nudge: 0 },
        { value, nudge: 0 },
      ];

/** Below zero if the first is the earlier. NaN if they have no order. */
function compare(one: End, other: End): number {
  const [isLess, isMore] = ['<', '>'].map((operator) => ORDERINGS.get(operator)?.(one.value, other.value));
  if (isLess === null) return Number.NaN;
  return isLess ? -1 : isMore ? 1 : one.nudge - other.nudge;
}

/** How the first's start lies to the second's, its end to the second's, and its end to the second's start. */
type Relation = (starts: number, ends: number, reach: number) => boolean;

const relation = (holds: Relation) => (first: unknown, second: unknown) => {
  const [[start, end], [otherStart, otherEnd]] = [endsOf(first), endsOf(second)];
  const orders = [compare(start, otherStart), compare(end, otherEnd), compare(end, otherStart)] as const;
  return orders.some(Number.isNaN) ? null : holds(...orders);
};

const withConverse = (name: string, converse: string, holds: Relation) => {
  const test = relation(holds);
  return [
    [name, test],
    [converse, (first: unknown, second: unknown) => test(second, first)],
  ] as const;
};

/** The relations between points and ranges that feelin names, but does not have. */
export const RANGE_RELATIONS = new Map([
  ...withConverse('overlaps before', 'overlaps after', (starts, ends, reach) => starts < 0 && reach >= 0 && ends <= 0),
  ...withConverse('starts', 'started by', (starts, ends) => starts === 0 && ends <= 0),
  ...withConverse('finishes', 'finished by', (starts, ends) => starts >= 0 && ends === 0),
  ['during', relation((starts, ends) => starts >= 0 && ends <= 0)],
  ['coincides', relation((starts, ends) => starts === 0 && ends === 0)],
]);
