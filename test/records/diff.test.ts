import { expect, test } from 'vitest';
import { fieldByField } from '../../store/records/diff.js';
import { Dice } from '../engine/random/dice.js';
import { randomJson, varied } from './random-json.js';
import { replay } from './replay.js';

const diff = (before, after) => fieldByField({ path: '/v', before, after });
const numbers = Array.from({ length: 10_000 }, (_, index) => index);

test('the changes between two random values lead from one to the other', () => {
  for (let seed = 0; seed < 3000; seed++) {
    const dice = new Dice(seed);
    const before = randomJson(dice);
    const after = varied(dice, varied(dice, before));

    expect(replay({ v: before }, diff(before, after)), `seed ${seed}`).toEqual({ v: after });
    expect(diff(after, structuredClone(after)), `seed ${seed}`).toEqual([]);
  }
});

test.each([
  ['a nested field', { a: { b: 1, c: 2 } }, { a: { b: 3, c: 2 } }, [{ path: '/v/a/b', before: 1, after: 3 }]],
  ['null, which is a value', { a: null }, {}, [{ path: '/v/a', before: null }]],
  ['a key with the characters of a pointer', {}, { 'a/~b': 1 }, [{ path: '/v/a~1~0b', after: 1 }]],
  ['an item at the end of a long list', numbers, [...numbers, 'x'], [{ path: '/v/10000', after: 'x' }]],
  ['an item at its head', numbers, ['x', ...numbers], [{ path: '/v/0', after: 'x' }]],
  ['an item taken from its middle', numbers, numbers.toSpliced(70, 1), [{ path: '/v/70', before: 70 }]],
])('%s is one change', (_, before, after, changes) => {
  expect(diff(before, after)).toEqual(changes);
});

test('a change whose paths would outweigh its values is told as a whole', () => {
  const longKey = 'k'.repeat(100_000);

  expect(diff(numbers, numbers.toReversed()).map(({ path }) => path)).toEqual(['/v']);
  expect(diff({ [longKey]: numbers }, { [longKey]: numbers.toReversed() })).toHaveLength(1);
});

test('a value that both sides share is not looked into', () => {
  const shared = new Proxy({}, { ownKeys: () => expect.unreachable() });

  expect(diff({ shared, list: [shared] }, { shared, list: [shared, 1] })).toEqual([{ path: '/v/list/1', after: 1 }]);
});
