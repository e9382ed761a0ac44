import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';

/** The given files, and the BPMN files in and below the given folders. */
export async function readModelFiles(base: string, paths: string[]): Promise<{ name: string; bytes: Uint8Array }[]> {
  const files = new Set<string>();
  for (const path of paths.map((each) => resolve(base, each))) {
    if (!existsSync(path)) throw new Error(`There is no model or folder ${path}.`);
    if ((await stat(path)).isFile()) files.add(path);
    else
      for (const name of (await readdir(path, { recursive: true })).filter(isModelFile).sort())
        files.add(join(path, name));
  }
  return Promise.all([...files].map(async (file) => ({ name: relative(base, file), bytes: await readFile(file) })));
}

/** Not hidden ones, such as the "._" twins that macOS leaves. */
const isModelFile = (path: string): boolean => /\.bpmn(20\.xml)?$/i.test(path) && !/(^|[\\/])\./.test(path);
