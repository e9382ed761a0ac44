import { setTimeout } from 'node:timers/promises';
import { inParallel } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { dossier, threeSteps } from '../models/index.js';
import { clientOf } from '../systems/caseline.js';
import { timed } from '../tools/open-loop.js';
import { type Figures, titled } from '../tools/statistics.js';
import { peakMemoryOf } from '../tools/usage.js';

/** Three-step cases are started while no worker runs. Then a new process with all roles works them off. */
export async function measureBacklog(ns: Namespace, sizes: number[]): Promise<Figures> {
  const figures = {};
  for (const size of sizes) Object.assign(figures, titled(size.toLocaleString('en'), await drain(ns, size)));
  return figures;
}

async function drain(ns: Namespace, size: number): Promise<Figures> {
  const before = await ns.completedCases();
  const intake = await ns.serve('api');
  await intake.api.deploy(threeSteps);
  const http = clientOf(intake.api);
  const fillMs = await timed(() => inParallel(size, 256, () => http.post('/v1/cases', { type: 'steps', dossier })));
  await http.close();
  const intakeMemory = peakMemoryOf(intake.pid);
  await intake.stop();

  const worker = await ns.serve();
  const drainMs = await timed(async () => {
    while ((await ns.count('(select from caseline.tasks where ended_at is null limit 1) as left_over')) > 0)
      await setTimeout(1000);
  });
  const memory = peakMemoryOf(worker.pid);
  await worker.stop();
  const finished = (await ns.completedCases()) - before;
  if (finished !== size) throw new Error(`Only ${finished} of ${size} cases have completed.`);
  return {
    'started a second': size / (fillMs / 1000),
    'peak MB while starting': intakeMemory,
    'drained a second': size / (drainMs / 1000),
    'peak MB while draining': memory,
  };
}
