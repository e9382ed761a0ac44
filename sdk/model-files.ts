import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { findFiles } from './find-files.js';

export const MODEL_FILE = /\.bpmn(20\.xml)?$/i;

/** The given files, and the BPMN files in and below the given folders. */
export async function readModelFiles(base: string, paths: string[]): Promise<{ name: string; bytes: Uint8Array }[]> {
  const models = [];
  for (const file of await findFiles(
    paths.map((path) => resolve(base, path)),
    MODEL_FILE,
  )) {
    if (!existsSync(file)) throw new Error(`There is no model or folder ${file}.`);
    if ((await stat(file)).isFile()) models.push({ name: relative(base, file), bytes: await readFile(file) });
    // A folder with no models is no fault. One that cannot be listed throws here.
    else await readdir(file);
  }
  return models;
}
