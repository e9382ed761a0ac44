import { randomUUID } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { correlatorFor } from '../../streams/outbound/correlation.js';

const id = randomUUID();
const recordWith = (name: string, text: string) => ({ topic: 'replies', headers: { [name]: Buffer.from(text) } });

test.each([
  ['Correlation-Id', id, id],
  ['correlation-id', `"${id}"`, id],
  ['CORRELATION-ID', ` '${id.toUpperCase()}'\r\n`, id],
  ['correlation-id', `theirs-${id}`, undefined],
])('a correlation header is read however it is spelt: %#', (name, text, expected) => {
  const warn = vi.fn();

  expect(correlatorFor('correlation-id', { warn })(recordWith(name, text))).toBe(expected);
  expect(warn).not.toHaveBeenCalled();
});

test('records without the header draw one warning, which has none of their data', () => {
  const warn = vi.fn();
  const taskIdOf = correlatorFor('correlation-id', { warn });

  expect([1, 2].map(() => taskIdOf(recordWith('cid', id)))).toEqual([undefined, undefined]);
  expect(warn.mock.calls).toEqual([[{ topic: 'replies' }, expect.stringContaining('no header "correlation-id"')]]);
});
