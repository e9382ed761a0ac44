import pino from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { GroupPosition } from '../../streams/kafka/group-position.js';

const partition = { topic: 'orders', partition: 0 };
const at = (offset: number) => ({ ...partition, offset: `${offset}` });

function positionWith(answer = async (_tries: number) => {}) {
  const tried: number[] = [];
  const stopper = new AbortController();
  onTestFinished(() => stopper.abort());
  const position = new GroupPosition({ log: pino({ enabled: false }), signal: stopper.signal }, (offsets) => {
    tried.push(...offsets.map(({ offset }) => Number(offset)));
    return answer(tried.length);
  });
  return { position, tried };
}

test('the markers after a record are passed with it, and not before it is done', async () => {
  const { position, tried } = positionWith();
  position.fetched(partition, 3n, at(1));
  position.fetched(partition, 6n);
  position.done([at(0)]);
  await position.committed();
  expect(tried).toEqual([1]);

  position.done([at(1)]);
  await position.committed();
  position.fetched(partition, 9n);
  await position.committed();
  expect(tried).toEqual([1, 6, 9]);
});

test('a commit that fails is tried again, though nothing more arrives', async () => {
  const { position, tried } = positionWith(async (tries) => {
    if (tries === 1) throw new Error('The coordinator is moving.');
  });
  position.fetched(partition, 1n, at(0));
  position.done([at(0)]);
  await position.committed();
  expect(tried).toEqual([1, 1]);
});

test('after a rebalance, nothing is committed for a partition that has not been fetched again', async () => {
  const { position, tried } = positionWith(async () => {
    position.forget();
    throw new Error('The group is rebalancing.');
  });
  position.fetched(partition, 2n, at(1));
  position.done([at(0)]);
  await position.committed();
  position.done([at(1)]);
  await position.committed();
  expect(tried).toEqual([1]);
});
