import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PGlite } from '@electric-sql/pglite';

const packages = fileURLToPath(new URL('../../../node_modules', import.meta.url));

/** The files of a database that has no tables yet. They are kept, because making them takes seconds. */
export async function blankDatabase(): Promise<Blob> {
  const { version } = JSON.parse(readFileSync(`${packages}/@electric-sql/pglite/package.json`, 'utf8'));
  const kept = `${packages}/.cache/caseline/pglite-${version}.tar`;
  if (!existsSync(kept)) {
    const pglite = await PGlite.create();
    const archive = await pglite.dumpDataDir('none');
    await pglite.close();
    mkdirSync(`${packages}/.cache/caseline`, { recursive: true });
    // It appears in one rename, so if it exists it is complete.
    const draft = mkdtempSync(`${kept}-draft-`);
    writeFileSync(`${draft}/tar`, new Uint8Array(await archive.arrayBuffer()));
    renameSync(`${draft}/tar`, kept);
    rmdirSync(draft);
  }
  return new Blob([readFileSync(kept)]);
}
