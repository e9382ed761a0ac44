import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { pgliteDriver } from '../../store/database/pglite.js';

const { version } = JSON.parse(readFileSync('node_modules/@electric-sql/pglite/package.json', 'utf8'));
const original = `node_modules/.cache/caseline/pglite-${version}`;

/** Fills a folder with an embedded database that has no tables yet. To copy one saves seconds over making one. */
export async function copyBlankDatabase(folder: string): Promise<void> {
  if (!existsSync(original)) await makeOriginal();
  cpSync(original, folder, { recursive: true });
}

/** It appears in one rename, so if it exists it is complete. */
async function makeOriginal(): Promise<void> {
  mkdirSync(dirname(original), { recursive: true });
  const draft = mkdtempSync(`${original}-draft-`);
  await (await pgliteDriver(draft)).close();
  if (existsSync(original)) rmSync(draft, { recursive: true });
  else renameSync(draft, original);
}
