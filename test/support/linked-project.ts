import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { temporaryFolder } from './folders.js';

/** A folder with these files, and Caseline linked into it as `npm link` does. */
export function linkedProject(files: Record<string, string> = {}): string {
  const folder = temporaryFolder({ 'package.json': '{"type":"module"}', ...files });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/caseline'));
  for (const name of ['vitest', '@types']) {
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  }
  return folder;
}

export function runIn(cwd: string, command: string, ...args: string[]) {
  const env = { ...process.env, NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', env });
  return { status, output: stdout + stderr };
}

export const compile = (folder: string) => runIn(folder, resolve('node_modules/.bin/tsc'));
