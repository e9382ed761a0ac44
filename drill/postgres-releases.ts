import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { findPostgres, outputOf } from '../cli/stack/installed.js';
import { Database } from '../store/database/database.js';
import { postgresDriver } from '../store/database/postgres.js';

export interface Postgres {
  version: string;
  /** Its folder of programs, unless it already runs. */
  bin?: string;
}

/** `release` is a major version or `newest`. Unless this machine has that version, it is installed in `folder`. */
export async function obtainPostgres(release: string, folder: string, signal: AbortSignal): Promise<Postgres> {
  const installed = await findPostgres();
  const bin = installed?.version === Number(release) ? installed.path : await install(release, folder, signal);
  return { bin, version: versionIn(await outputOf(join(bin, 'postgres'), ['--version'])) };
}

export async function borrowedPostgres(envFile: string): Promise<Postgres> {
  const { CASELINE_DATABASE_URL = '' } = parseEnv(await readFile(envFile, 'utf8')) as NodeJS.ProcessEnv;
  const db = new Database(postgresDriver(CASELINE_DATABASE_URL, 1), 'none');
  const [row] = await db.query<{ server_version: string }>('show server_version').finally(() => db.close());
  return { version: versionIn(row?.server_version) };
}

async function install(release: string, folder: string, signal: AbortSignal): Promise<string> {
  const prefix = join(folder, `postgresql-${release}`);
  const wanted = release === 'newest' ? 'postgresql' : `postgresql=${release}`;
  console.log(`Installing ${wanted} from conda-forge`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', wanted];
  await promisify(execFile)('micromamba', args, { signal }).catch((cause) => {
    if (cause.code !== 'ENOENT') throw cause;
    const fix = 'Install it (https://mamba.readthedocs.io), or name the version of this machine with --postgres.';
    throw new Error(`PostgreSQL (${release}) is installed with micromamba, which is not on PATH. ${fix}`, { cause });
  });
  return join(prefix, 'bin');
}

const versionIn = (text = ''): string => /\d+(\.\d+)?/.exec(text)?.[0] ?? 'unknown';
