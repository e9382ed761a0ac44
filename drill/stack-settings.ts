import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Lifetime } from '../cli/lifetime.js';
import { startStack } from '../cli/stack/index.js';

/** Starts a stack for this lifetime, unless BORROWED_STACK names the settings of one that runs. */
export async function settingsOfStack({ signal, defer }: Lifetime): Promise<object> {
  const borrowed = process.env.BORROWED_STACK;
  if (borrowed) return parseEnv(await readFile(borrowed, 'utf8'));
  const dataDir = await mkdtemp(join(tmpdir(), 'caseline-drill-'));
  defer(() => rm(dataDir, { recursive: true, force: true }));
  const stack = await startStack({ dataDir, onProgress: console.log, signal });
  defer(stack.stop);
  return stack.settings;
}
