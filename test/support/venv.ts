import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { outputOf } from '../../cli/stack/installed.js';
import { jarsFolder } from '../../cli/stack/jars.js';

const run = promisify(execFile);

// Debian's python3 has venv, but not the ensurepip that venv needs.
export const installed = await outputOf('python3', ['-c', 'import ensurepip, sys; print(sys.executable, sys.version)']);

export const pythonNeeded =
  'Python 3 with venv is needed. Install it with `apt-get install python3-venv` or `brew install python`.';

/** The interpreter of a venv that has these requirements. Its folder appears in one rename, so if it exists it is complete. */
export async function pythonWith(requirements: string): Promise<string> {
  if (!installed) throw new Error(pythonNeeded);
  const hash = createHash('sha256').update(readFileSync(requirements)).update(`${installed}`).digest('hex');
  const venv = join(dirname(jarsFolder()), `python-${hash.slice(0, 12)}`);
  if (!existsSync(venv)) await makeVenv(venv, requirements);
  return interpreterOf(venv);
}

async function makeVenv(venv: string, requirements: string): Promise<void> {
  await mkdir(dirname(venv), { recursive: true });
  const staging = await mkdtemp(join(dirname(venv), 'download-'));
  try {
    await run('python3', ['-m', 'venv', staging]);
    await run(interpreterOf(staging), ['-m', 'pip', 'install', '--no-compile', '--requirement', requirements]);
    await rename(staging, venv).catch((error) => {
      const anotherProcessWasFirst = existsSync(venv);
      if (!anotherProcessWasFirst) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

const interpreterOf = (venv: string): string => join(venv, 'bin', 'python');
