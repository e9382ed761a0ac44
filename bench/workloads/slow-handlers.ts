import { setTimeout } from 'node:timers/promises';
import { model } from '../../test/engine/model-builder.js';
import { inParallel } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { dossier } from '../models/index.js';
import { timed } from '../tools/open-loop.js';
import type { Figures } from '../tools/statistics.js';

const lookup = model('lookup').serviceTask('ask', { 'camunda:topic': 'slow' }).end();
/** So few that the slots are the limit, and not the cores. */
const slots = { CASELINE_WORKER_CONCURRENCY: '20' };
const [rebalanceMs, windowMs] = [4000, 10_000];

/** Workers join a pool whose handler waits for half a second, while every partition has a backlog. */
export async function measureSlowHandlers(ns: Namespace): Promise<Figures> {
  const { api } = await ns.serve('api,processor,lists');
  await api.deploy(lookup);
  await inParallel(7000, 128, () => api.start('lookup', dossier));

  async function rateWithMore(workers: number): Promise<number> {
    await Promise.all(Array.from({ length: workers }, () => ns.serve('worker', slots)));
    await setTimeout(rebalanceMs);
    let ended = -(await ns.completedCases());
    const ms = await timed(async () => {
      await setTimeout(windowMs);
      ended += await ns.completedCases();
    });
    return ended / (ms / 1000);
  }
  const [one, two, four] = [await rateWithMore(1), await rateWithMore(1), await rateWithMore(2)];
  return {
    'Tasks a second, 1 worker': one,
    'Tasks a second, 2 workers': two,
    'Tasks a second, 4 workers': four,
    '4 as a multiple of 1': four / one,
  };
}
