import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { runChild } from './child.js';

const POM = readFileSync(new URL('./pom.xml', import.meta.url));
const DOWNLOAD_PREFIX = 'download-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const PROGRESS_INTERVAL_MS = 3000;

interface Download {
  logFile: string;
  onProgress(line: string): void;
  signal: AbortSignal;
}

/** Where the pinned jars are cached. The folder appears in one rename, so if it exists it is complete. */
export function jarsFolder(): string {
  const { CASELINE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const cache = CASELINE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'caseline');
  return resolve(cache, `jars-${createHash('sha256').update(POM).digest('hex').slice(0, 12)}`);
}

/** Returns the folder of jars, after downloading them if they are not cached. */
export async function fetchJars(download: Download): Promise<string> {
  const jars = jarsFolder();
  if (existsSync(jars)) return jars;

  const cache = dirname(jars);
  await mkdir(cache, { recursive: true });
  await removeAbandonedDownloads(cache);
  const staging = await mkdtemp(join(cache, DOWNLOAD_PREFIX));
  try {
    download.onProgress(`Downloading Kafka, Debezium and Apicurio Registry (about 180 MB, once) into ${cache}`);
    await runMaven(staging, download);
    await rename(join(staging, 'jars'), jars).catch((error) => {
      const anotherProcessWasFirst = existsSync(jars);
      if (!anotherProcessWasFirst) throw error;
    });
    return jars;
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function runMaven(staging: string, { logFile, onProgress, signal }: Download): Promise<void> {
  // A repository of its own, because two Mavens cannot safely fill the same one.
  const repository = join(staging, 'repository');
  const args = ['--batch-mode', '--quiet', `-Dmaven.repo.local=${repository}`, `-Djars=${join(staging, 'jars')}`];
  await writeFile(join(staging, 'pom.xml'), POM);

  const report = async () => onProgress(`Downloaded ${Math.round((await bytesIn(repository)) / 1e6)} MB`);
  const reporting = setInterval(report, PROGRESS_INTERVAL_MS);
  try {
    await runChild('The download with Maven', { command: 'mvn', args, cwd: staging }, logFile, signal);
  } finally {
    clearInterval(reporting);
  }
}

/** An estimate: Maven creates and renames files while we count. */
async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const entries = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)));
  return entries.reduce((bytes, entry) => bytes + (entry?.isFile() ? entry.size : 0), 0);
}

/** A process that is killed outright cannot remove its own. */
async function removeAbandonedDownloads(cache: string): Promise<void> {
  const downloads = (await readdir(cache)).filter((name) => name.startsWith(DOWNLOAD_PREFIX));
  for (const folder of downloads.map((name) => join(cache, name))) {
    const entry = await stat(folder).catch(() => undefined);
    if (entry && Date.now() - entry.mtimeMs > ABANDONED_AFTER_MS) await rm(folder, { recursive: true, force: true });
  }
}
