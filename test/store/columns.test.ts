import { afterAll, expect, test } from 'vitest';
import { arrayOf, Columns } from '../../store/database/columns.js';
import { openSites } from '../verify/sites.js';

const sites = await openSites();
const { db } = await sites.setUp('columns');
afterAll(() => sites.close().then(sites.remove));

const columns = new Columns({
  id: 'uuid',
  isOpen: 'boolean',
  count: 'int',
  name: 'text',
  dueAt: 'timestamptz',
  data: 'jsonb',
  bytes: 'bytea',
});

async function echo(rows: object[]) {
  const found = await db.query(`select * from ${columns.given}`, columns.of(rows));
  return found.map((row) => Object.values({ ...row, bytes: row.bytes && Buffer.from(row.bytes) }));
}

test('each kind of value arrives as it was, beside nulls', async () => {
  const id = '0198c3f2-7a10-7000-8000-00000000ffff';
  const rows = [
    [
      id,
      true,
      -(2 ** 31),
      'Prüfung "{a,b}" \\ 😀',
      new Date('1969-07-20T20:17:40.123Z'),
      { ä: [null] },
      Buffer.from([0, 255]),
    ],
    [null, null, null, null, null, null, null],
    [id, false, 0, '', new Date('9999-12-31T23:59:59.999Z'), 'NULL', Buffer.alloc(0)],
  ];
  const given = rows.map(([id, isOpen, count, name, dueAt, data, bytes]) => ({
    id,
    isOpen,
    count,
    name,
    dueAt,
    data,
    bytes,
  }));

  expect(await echo(given)).toEqual(rows);
});

test('a missing field is null, and no rows are no rows', async () => {
  expect(await echo([{}])).toEqual([Array(7).fill(null)]);
  expect(await echo([])).toEqual([]);
});

test.each(['', 'case-1', '0198c3f2-7a10-7000-8000-00000000fffg', '0198c3f2-7a10-7000-8000-00000000ffff00'])(
  '"%s" is refused as an id',
  (id) => expect(() => arrayOf('uuid', [id])).toThrow(/not a UUID/),
);
