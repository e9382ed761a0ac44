import { expect, test } from 'vitest';
import { csvLine, jsonLine } from '../../schemas/lines.js';

test.each([
  ['plain', 'plain'],
  ['a-b = c', 'a-b = c'],
  ['a,"b"', '"a,""b"""'],
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['＝1', "'＝1"],
  ['\t=1', "' =1"],
  ['\r\n=1', "'  =1"],
  ['a;=1', `"a;'=1"`],
  ['a\u001b[2J\nb', 'a [2J b'],
  [-1, '-1'],
  [null, ''],
])('the cell %j is written as %j', (cell, written) => {
  expect(csvLine([cell, 'next'])).toBe(`${written},next`);
});

test('a JSON line keeps every character, and has none that steers a terminal', () => {
  const text = 'é😀\u001b[2J\u009b2J\u007f\u202e\u2028\n';

  expect(JSON.parse(jsonLine({ [text]: text }))).toEqual({ [text]: text });
  expect(jsonLine(text)).toBe(String.raw`"é😀\u001b[2J\u009b2J\u007f\u202e\u2028\n"`);
});
