import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Account } from './child.js';

export const OLDEST_JAVA = 17;
export const OLDEST_POSTGRES = 15;

export interface Installed {
  /** Java's executable, or PostgreSQL's folder of programs. */
  path: string;
  /** The major version; undefined if the program does not run. */
  version: number | undefined;
}

/** What a program prints, or undefined if it is absent or fails. */
export async function outputOf(command: string, args: string[], account?: Account): Promise<string | undefined> {
  try {
    const { stdout, stderr } = await promisify(execFile)(command, args, { ...account, cwd: '/', timeout: 30_000 });
    return stdout + stderr;
  } catch {
    return undefined;
  }
}

export function findJava(): Promise<Installed | undefined> {
  const { JAVA_HOME } = process.env;
  const folders = [...(JAVA_HOME ? [resolve(JAVA_HOME, 'bin')] : []), ...foldersOnPath()];
  const executables = folders.map((folder) => join(folder, 'java')).filter(existsSync);
  return firstRecentEnough(executables, OLDEST_JAVA, async (java) => {
    // Java 8 calls itself 1.8.
    return (await outputOf(java, ['-version']))?.match(/version "(?:1\.)?(\d+)/)?.[1];
  });
}

export async function findPostgres(): Promise<Installed | undefined> {
  const account = await postgresAccount();
  // Client-only packages fill the same folders, so look for the server's programs.
  const hasServer = (folder: string) =>
    ['initdb', 'postgres', 'pg_isready'].every((program) => existsSync(join(folder, program)));
  return firstRecentEnough((await postgresFolders()).filter(hasServer), OLDEST_POSTGRES, async (folder) => {
    return (await outputOf(join(folder, 'postgres'), ['--version'], account))?.match(/\(PostgreSQL\) (\d+)/)?.[1];
  });
}

/** PostgreSQL refuses to run as root, so root lends it another account. Anyone else runs it as themselves. */
export async function postgresAccount(): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  for (const user of ['postgres', 'nobody']) {
    const ids = (await outputOf('/usr/bin/id', [user]))?.match(/uid=(\d+).*? gid=(\d+)/);
    if (ids) return { uid: Number(ids[1]), gid: Number(ids[2]) };
  }
  return { uid: 65_534, gid: 65_534 };
}

async function postgresFolders(): Promise<string[]> {
  const { CASELINE_PG_BIN } = process.env;
  if (CASELINE_PG_BIN) return [resolve(CASELINE_PG_BIN)];
  const configured = await outputOf('pg_config', ['--bindir']);
  return [
    ...foldersOnPath(),
    ...(configured ? [configured.trim()] : []),
    ...(await binFoldersNewestFirst('/usr/lib/postgresql', /^\d+$/)),
    ...(await binFoldersNewestFirst('/opt/homebrew/opt', /^postgresql(@\d+)?$/)),
    ...(await binFoldersNewestFirst('/usr/local/opt', /^postgresql(@\d+)?$/)),
  ];
}

async function binFoldersNewestFirst(parent: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(parent).catch(() => []);
  return names
    .filter((name) => pattern.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

function foldersOnPath(): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.filter(Boolean).map((folder) => resolve(folder));
}

/** Falls back on the first candidate, so that the caller can say what is wrong with it. */
async function firstRecentEnough(
  paths: string[],
  oldest: number,
  versionOf: (path: string) => Promise<string | undefined>,
): Promise<Installed | undefined> {
  let first: Installed | undefined;
  for (const path of paths) {
    const version = Number(await versionOf(path)) || undefined;
    if (version && version >= oldest) return { path, version };
    first ??= { path, version };
  }
  return first;
}
