import { expect, test } from 'vitest';
import { GroupCommit } from '../../store/commits/group-commit.js';
import { DatabaseUnavailable } from '../../store/database/errors.js';
import { eachAlone } from '../../streams/processor/each-alone.js';
import { gate } from '../support/until.js';

test('concurrent callers share a commit, and one bad item fails alone', async () => {
  const committed = [];
  const group = new GroupCommit(async (items: number[]) => {
    if (items.includes(5)) throw new Error('Bad item.');
    committed.push(items);
    return items.map((item) => item * 10);
  });

  const results = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((item) => group.add(item).catch(String)));

  expect(results).toEqual([10, 20, 30, 40, 'Error: Bad item.', 60, 70, 80]);
  expect(committed).toEqual([[1, 2, 3, 4], [6], [7, 8]]);
});

test('an outage is blamed on no item', async () => {
  let tries = 0;
  const group = new GroupCommit(async () => {
    tries++;
    throw new DatabaseUnavailable(new Error('connection refused'));
  });

  const results = await Promise.allSettled([1, 2, 3].map((item) => group.add(item)));

  expect(results.map(({ reason }) => reason)).toEqual(Array(3).fill(expect.any(DatabaseUnavailable)));
  expect(tries).toBe(1);
});

test('a commit that stalls holds up only its own batch', async () => {
  const [begun, rowLock] = [gate(), gate()];
  const group = new GroupCommit(async (items: string[]) => {
    begun.open();
    if (items.includes('locked')) await rowLock.opened;
    return items;
  });
  const locked = group.add('locked');
  await begun.opened;

  expect(await group.add('free')).toBe('free');
  rowLock.open();
  expect(await locked).toBe('locked');
});

test('of items that commit one by one, a fault repeats none and holds up none, and an outage ends the round', async () => {
  const errors = { bad: new Error('Bad item.'), outage: new DatabaseUnavailable('Down.') };
  const [tried, blamed] = [[], []];
  async function work(item: string) {
    tried.push(item);
    if (errors[item]) throw errors[item];
  }

  const round = eachAlone(['first', 'bad', 'third', 'outage', 'last'], work, (item) => void blamed.push(item));

  await expect(round).rejects.toBe(errors.outage);
  expect({ tried, blamed }).toEqual({ tried: ['first', 'bad', 'third', 'outage'], blamed: ['bad'] });
});
