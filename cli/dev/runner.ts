// The process in which a reloading `caseline dev` runs the project's code. Only a new process is sure to read every
// changed module again, and to leave none of the old code's timers or connections behind.

import { on } from 'node:events';
import { createRequire } from 'node:module';
import { resolve, sep } from 'node:path';
import { contractsOf } from '../contracts.js';
import { runCommand } from '../exit.js';
import { withLifetime } from '../lifetime.js';
import type { Project } from '../project.js';
import type { Order, Report, Sources } from './dev.types.js';
import { loadForDev } from './load.js';

const report = (what: Report): void => void process.send?.(what, () => {});

const importedFiles = (): string[] =>
  Object.keys(createRequire(import.meta.url).cache).filter((path) => !path.split(sep).includes('node_modules'));

const sourcesOf = async (project: Project): Promise<Sources> => ({
  models: project.models.map((path) => resolve(project.folder, path)),
  loaded: [...(await contractsOf(project)).values()].flatMap(({ files }) => files).concat(importedFiles()),
});

// Whoever started it was killed outright. The port and the data folder must not stay taken.
process.on('disconnect', () => process.exit(1));

await runCommand(() =>
  withLifetime(async (lifetime) => {
    lifetime.signal.addEventListener('abort', () => report({ type: 'stopping' }));
    const project = await loadForDev(process.argv[2] as string);
    const sources = await sourcesOf(project);
    // After the config, so that a slip in it is told sooner.
    const { serveProject } = await import('./serve-project.js');
    async function obey(): Promise<void> {
      let served: Awaited<ReturnType<typeof serveProject>> | undefined;
      const orders = on(process, 'message', { signal: lifetime.signal }) as AsyncIterable<[Order]>;
      report({ type: 'loaded', sources });
      for await (const [order] of orders) {
        if (order.type === 'deploy') await served?.redeploy();
        else {
          served = await serveProject(project, order.turn, lifetime);
          report({ type: 'serving', url: served.url });
        }
      }
    }
    await obey().catch((error) => {
      if (!lifetime.signal.aborted) throw error;
    });
  }),
);
