import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';

/**
 * The paths as they were given, each once, with every folder replaced by the matching files in and below it.
 * What is missing, cannot be listed or holds no such file stays in the list, so that it gets a verdict of its own.
 */
export async function findFiles(paths: string[], pattern: RegExp): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    const found = await filesAt(path, pattern);
    for (const file of found.length > 0 ? found : [path]) if (!files.has(resolve(file))) files.set(resolve(file), file);
  }
  return [...files.values()];
}

async function filesAt(path: string, pattern: RegExp): Promise<string[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    const entries = (await readdir(path, { withFileTypes: true }))
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .sort((left, right) => (left.name < right.name ? -1 : 1));
    const files: string[][] = [];
    for (const entry of entries) {
      if (entry.isDirectory()) files.push(await filesAt(join(path, entry.name), pattern));
      else if (pattern.test(entry.name)) files.push([join(path, entry.name)]);
    }
    return files.flat();
  } catch {
    return [path];
  }
}
