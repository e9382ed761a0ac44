import { withLifetime } from '../../cli/lifetime.js';
import { serverLog } from '../../cli/log.js';
import { loadProject } from '../../cli/project.js';
import { readTenants } from '../../cli/settings/tenants.js';
import { openSites } from '../../cli/site.js';
import { model } from '../../test/engine/model-builder.js';
import { Cli } from '../../test/support/cli.js';
import type { Namespace } from '../../test/support/namespace.js';
import { ByHand } from '../../test/verify/by-hand.js';
import { timed } from '../tools/open-loop.js';

const casesAtOnce = 500;
const heapMegabytes = 128;

/**
 * Times `caseline verify` at a quarter of `size` cases and at all, in a heap that could not hold them. This is its worst
 * case: no process runs, so every case waits for a task that must be found in the outbox.
 */
export async function measureVerify(ns: Namespace, size: number): Promise<Record<string, number>> {
  const env = { ...ns.env, CASELINE_RELAY: 'poller' };
  await ns.setUp(env);
  const figures = {};
  await withLifetime(async ({ defer }) => {
    const [site] = await openSites(readTenants(env), await loadProject(ns.project), undefined, serverLog('error'), {
      defer,
    });
    const world = await ByHand.open(site);
    await world.deploy(model('job').serviceTask('work').end());
    for (let cases = casesAtOnce; cases <= size; cases += casesAtOnce) {
      await world.startMany('job', casesAtOnce);
      await world.settle();
      if (cases === size / 4 || cases === size)
        figures[`${cases} cases, s`] = (await timed(() => verifyAll(ns, env, cases))) / 1000;
    }
  });
  return figures;
}

async function verifyAll({ project }: Namespace, env: object, cases: number): Promise<void> {
  const cli = new Cli(['verify', '--json', '--project', project], env, [`--max-old-space-size=${heapMegabytes}`]);
  const { code, stdout, output } = await cli.ended();
  if (code !== 0 || JSON.parse(stdout).checks.at(-1).checked !== cases) throw new Error(output);
}
