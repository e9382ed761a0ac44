import { expect, test } from 'vitest';
import { table } from '../../cli/settings/table.js';
import { listsSchemaOf } from '../../store/lists/setup.js';
import { sortKeyOf } from '../../store/lists/sort-keys.js';
import { Dice } from '../engine/random/dice.js';

const byKey = (one: string, other: string) =>
  Buffer.compare(Buffer.from(sortKeyOf(one)), Buffer.from(sortKeyOf(other)));

test('numbers sort by their value, and then text without case or accents', () => {
  const numbers = ['-100', '-9', '-1.55', '-1.5', '-1', '-0.5', '0', '0.05', '0.5', '007', '9', '10', '10.01'];
  const sorted = [...numbers, '9007199254740992', '9007199254740993', '', '2031-01-02', 'Ärmel', 'ash', 'Øre', 'Zed'];

  expect(sorted.toReversed().sort(byKey)).toEqual(sorted);
  expect(['-0', '0.00', '000'].map(sortKeyOf)).toEqual(Array(3).fill(sortKeyOf('0')));
});

test('any two decimals compare as numbers do', () => {
  const dice = new Dice(1);
  const decimal = () => ((dice.below(20_001) - 10_000) / 10 ** dice.below(4)).toFixed(dice.below(4));

  for (let round = 0; round < 5000; round++) {
    const [one, other] = [decimal(), decimal()];
    expect(byKey(one, other), `${one} and ${other}`).toBe(Math.sign(Number(one) - Number(other)) || 0);
  }
});

test("the lists' schema is no namespace's, and fits in a name of PostgreSQL", () => {
  const namespaces = ['permits', 'a'.repeat(57), 'a'.repeat(58), `${'a'.repeat(62)}b`, `${'a'.repeat(62)}c`];
  const schemas = namespaces.map(listsSchemaOf);

  expect(new Set(schemas).size).toBe(namespaces.length);
  for (const schema of schemas) {
    expect(schema.length).toBeLessThanOrEqual(63);
    expect(() => table.NAMESPACE.read(schema)).toThrow('lowercase letters');
  }
});
