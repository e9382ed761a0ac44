import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A folder that only its owner may enter, with a space in its name. It is removed after the test. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'caseline launcher-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** For one test, the launcher finds an empty cache and no programs but these shell scripts. */
export function fakeMachine(programs: Record<string, string>): { cache: string } {
  const bin = temporaryFolder();
  const cache = join(bin, 'cache');
  mkdirSync(cache);
  chmodSync(bin, 0o755); // Under root, PostgreSQL's programs run as another user.
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  vi.stubEnv('PATH', bin);
  vi.stubEnv('JAVA_HOME', undefined);
  vi.stubEnv('CASELINE_PG_BIN', bin);
  vi.stubEnv('CASELINE_CACHE_DIR', cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { cache };
}
