import { configFileIn } from '../config-file.js';
import type { DevOptions } from '../dev/dev.types.js';
import { withLifetime } from '../lifetime.js';

/** Sets up, deploys and serves a project on servers of its own. A folder without a config has nothing to watch. */
export async function dev(options: DevOptions & { watch: boolean }): Promise<void> {
  const run =
    options.watch && configFileIn(options.project)
      ? (await import('../dev/reloading.js')).runReloading
      : (await import('../dev/once.js')).runOnce;
  await withLifetime((lifetime) => run(options, lifetime));
}
