import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { runCli } from './cli.js';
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

/** With the project's generated types, just the lines of `uses.ts` that end with a cross fail. Gives the compiler's output. */
export async function expectOnlyCrossedToFail(folder: string): Promise<string> {
  expect(await runCli(['types', '--project', folder])).toMatchObject({ code: 0 });
  const { output } = compile(folder);
  const lines = readFileSync(join(folder, 'uses.ts'), 'utf8').split('\n');
  const faulted = [...output.matchAll(/^(\S+)\((\d+),\d+\): error/gm)].map(([, file, line]) =>
    file === 'uses.ts' ? lines[Number(line) - 1] : file,
  );
  expect([...new Set(faulted)], output).toEqual(lines.filter((line) => line.endsWith('✗')));
  return output;
}
