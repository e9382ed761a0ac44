import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../store/database/database.js';
import { pgliteDriver } from '../../store/database/pglite.js';
import { missingMigration } from '../../store/setup/checks.js';
import { type Migration, migrations, migrationsIn, schemaStatements } from '../../store/setup/statements.js';

const driver = await pgliteDriver();
afterAll(() => driver.close());

function migrationsOf(files: Record<string, string>): Migration[] {
  const folder = mkdtempSync(join(tmpdir(), 'caseline-migrations-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, sql] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), sql);
  }
  return migrationsIn(pathToFileURL(`${folder}/`));
}

async function apply(db: Database, wanted: readonly Migration[]): Promise<void> {
  for (const statement of schemaStatements(db.namespace, wanted)) await db.query(statement);
}

const tablesOf = async (db: Database) =>
  (await db.query<{ name: string }>('select tablename as name from pg_tables where schemaname = $1', [db.namespace]))
    .map(({ name }) => name)
    .sort();

const first = { '001-first/notes.sql': 'create table caseline.notes (text text);' };

test('a later migration follows the first, once', async () => {
  const db = new Database(driver, 'upgraded');
  await apply(db, migrationsOf(first));
  const later = migrationsOf({ ...first, '002-later/notes.sql': `insert into caseline.notes values ('once');` });
  expect(await missingMigration(db, later)).toBe('migration 002-later is not applied');

  await apply(db, later);
  await apply(db, later);

  expect(await missingMigration(db, later)).toBeUndefined();
  expect(await db.query('select text from caseline.notes')).toEqual([{ text: 'once' }]);
});

test('no file of a migration is applied if one fails', async () => {
  const db = new Database(driver, 'failed');
  const faulty = migrationsOf({ ...first, '001-first/tags.sql': 'create index on caseline.tags (name);' });

  await expect(apply(db, faulty)).rejects.toThrow(/tags" does not exist/);

  expect(await tablesOf(db)).toEqual(['migrations']);
  expect(await missingMigration(db, faulty)).toBe('migration 001-first is not applied');
});

test('a schema that began with another migration is refused and left alone', async () => {
  const db = new Database(driver, 'stranger');
  await apply(db, migrationsOf(first));

  await expect(apply(db, migrations)).rejects.toThrow(/stranger was made by a development build.*CASELINE_NAMESPACE/);

  expect(await tablesOf(db)).toEqual(['migrations', 'notes']);
});
