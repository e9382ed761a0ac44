import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Settings } from './settings/settings.js';
import { UsageError } from './usage-error.js';

const ownerOnly = { mode: 0o600 };

export const dataPathOf = ({ DATA_DIR }: Settings, project: string): string =>
  resolve(DATA_DIR ?? join(project, '.caseline'));

/** Where `dev` and the embedded database keep their files. One process at a time has it. */
export class DataFolder {
  readonly #path: string;
  #held = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** The first call takes the folder for as long as this process lives. */
  pathOf(name: string): string {
    if (!this.#held) this.#hold();
    return join(this.#path, name);
  }

  write(name: string, text: string): string {
    const path = this.pathOf(name);
    writeFileSync(path, text, ownerOnly);
    return path;
  }

  /** Made once, so that a command that worked before a restart works after it. */
  adminToken(namespace: string): string {
    const path = this.pathOf(`admin-token-${namespace}`);
    const saved = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
    const token = saved || randomBytes(24).toString('base64url');
    if (!saved) writeFileSync(path, token, ownerOnly);
    return token;
  }

  /**
   * The kernel's lock, not a file with a process id: it ends with the process, however that ends.
   * The library is pinned, because its version 1.6 crashes Node 20 when it is loaded.
   */
  #hold(): void {
    const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock(fd: number): boolean };
    mkdirSync(this.#path, { recursive: true, mode: 0o700 });
    if (!tryLock(openSync(join(this.#path, 'lock'), 'a'))) {
      throw new UsageError(
        `Another Caseline process is using ${this.#path}. Stop it, or give this one another CASELINE_DATA_DIR.`,
      );
    }
    this.#held = true;
  }
}
