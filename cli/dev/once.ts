import type { Lifetime } from '../lifetime.js';
import type { DevOptions } from './dev.types.js';
import { loadForDev } from './load.js';
import { startOwnStack } from './own-stack.js';
import { serveProject } from './serve-project.js';

/** In this very process, which is where a debugger looks. */
export async function runOnce(options: DevOptions, lifetime: Lifetime): Promise<void> {
  const project = await loadForDev(options.project);
  const stack = await startOwnStack(options, lifetime);
  await serveProject(project, { stack: stack.settings, open: options.open }, lifetime);
  await stack.untilEnd();
}
