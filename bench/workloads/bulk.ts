import { setTimeout } from 'node:timers/promises';
import { model } from '../../test/engine/model-builder.js';
import { type Api, inParallel, taskAt, taskPath } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { dossier } from '../models/index.js';
import { openLoop, timed } from '../tools/open-loop.js';
import { percentile } from '../tools/statistics.js';

const step = { 'camunda:topic': 'step' };
const renewal = model('renewal')
  .userTask('confirm')
  .serviceTask('a', step)
  .serviceTask('b', step)
  .serviceTask('c', step)
  .end();
const desk = model('desk').userTask('intake').userTask('review').end();

const peoplePerSecond = 20;
/** A p99 needs this many. A small batch is repeated until as many people have met one. */
const samples = 500;

/** People work in their own cases, first on an idle system, and then while a batch confirms `size` others. */
export async function measureBulk(ns: Namespace, size: number): Promise<Record<string, number>> {
  const { api } = await ns.serve();
  await Promise.all([api.deploy(renewal), api.deploy(desk)]);
  const people = (goesOn: (begun: number) => boolean) => openLoop(peoplePerSecond, goesOn, () => workOneTask(api));
  const prepare = (count: number) => inParallel(count, 64, () => api.start('renewal', dossier));

  // A first batch warms every part up, so that the idle figure is not that of cold compilers.
  await prepare(2000);
  await Promise.all([confirmAll(ns, api), people((begun) => begun < 100)]);
  await prepare(size);
  const idle = await people((begun) => begun < samples);

  const busy: number[] = [];
  let [confirmed, busyMs] = [0, 0];
  while (busy.length < samples) {
    if (confirmed > 0) await prepare(size);
    let hasEnded = false;
    const meanwhile = people(() => !hasEnded);
    busyMs += await timed(() => confirmAll(ns, api)).finally(() => {
      hasEnded = true;
    });
    confirmed += size;
    busy.push(...(await meanwhile));
  }
  return {
    'Idle p50, ms': percentile(idle, 0.5),
    'Idle p99, ms': percentile(idle, 0.99),
    'p50 during the batch, ms': percentile(busy, 0.5),
    'p99 during the batch, ms': percentile(busy, 0.99),
    'p99 during the batch, as a multiple of idle': percentile(busy, 0.99) / percentile(idle, 0.99),
    'Bulk cases a second': confirmed / (busyMs / 1000),
  };
}

/** Returns the time from the hand-in to the next task being open, as the person sees it. */
async function workOneTask(api: Api): Promise<number> {
  const found = await api.run('desk', dossier);
  await api.post(taskPath(found, 'intake', 'start'));
  return timed(async () => {
    if (!taskAt(await api.complete(found, 'intake', { seen: true }), 'review'))
      throw new Error('The next task is not open.');
  });
}

/** Returns when every case has passed its three tasks. */
async function confirmAll(ns: Namespace, api: Api): Promise<void> {
  await api.post('/v1/batches', {
    action: 'complete-tasks',
    filter: { type: 'renewal' },
    dossier: { confirmed: true },
  });
  while ((await ns.count(`caseline.batches where status = 'running'`)) > 0) await setTimeout(100);
  while ((await ns.count(`caseline.cases where type = 'renewal' and status <> 'completed'`)) > 0) await setTimeout(100);
}
