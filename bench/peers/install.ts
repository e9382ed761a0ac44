import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { runChild } from '../../cli/stack/child.js';
import { jarsFolder } from '../../cli/stack/jars.js';
import type { Ground } from '../systems/system.js';

const installers = {
  // No peer needs an install script, and one of them would report the download.
  'package.json': { command: 'npm', args: ['install', '--ignore-scripts', '--no-audit', '--no-fund'] },
  // A repository of its own, because two Mavens cannot safely fill the same one.
  'pom.xml': { command: 'mvn', args: ['--batch-mode', '--quiet', '-Dmaven.repo.local=repository'] },
};

/** Returns the peer's folder in the cache. It appears in one rename, so if it exists it is complete. */
export async function install(peer: string, manifest: keyof typeof installers, { folder, signal }: Ground) {
  const pinned = await readFile(new URL(`${peer}/${manifest}`, import.meta.url));
  const cache = dirname(jarsFolder());
  const installed = join(cache, `${peer}-${createHash('sha256').update(pinned).digest('hex').slice(0, 12)}`);
  if (existsSync(installed)) return installed;

  await mkdir(cache, { recursive: true });
  // Named like a download of the jars, so that it is cleared away with those if we are killed.
  const staging = await mkdtemp(join(cache, 'download-'));
  try {
    await writeFile(join(staging, manifest), pinned);
    const installer = { ...installers[manifest], cwd: staging };
    await runChild(`The download of ${peer}`, installer, join(folder, 'install.log'), signal);
    await rm(join(staging, 'repository'), { recursive: true, force: true });
    await rename(staging, installed).catch((error) => {
      const anotherProcessWasFirst = existsSync(installed);
      if (!anotherProcessWasFirst) throw error;
    });
    return installed;
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}
