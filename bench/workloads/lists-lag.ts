import { listsSchemaOf } from '../../store/lists/setup.js';
import type { Api } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';
import { dossier } from '../models/index.js';
import { caselineIn } from '../systems/caseline.js';
import type { Ground } from '../systems/system.js';
import { openLoop, timed } from '../tools/open-loop.js';
import { percentile } from '../tools/statistics.js';
import { peakOf } from '../tools/throughput.js';

const samplesPerSecond = 10;

/** Runs three-step cases at half their peak rate, and times how long after its answer a start is in the lists. */
export async function measureListsLag(
  ns: Namespace,
  ground: Ground,
  durationMs = 30_000,
): Promise<Record<string, number>> {
  const system = await caselineIn(ns, ground);
  const { api } = system;
  const peak = (await peakOf(system, system.steps, durationMs / 3, durationMs / 2))['cases a second'];
  await untilAllListedAsCompleted(ns);

  const rate = peak / 2;
  const sampleEvery = Math.ceil(rate / samplesPerSecond);
  const before = await ns.completedCases();
  const startedAt = performance.now();
  const samples = await openLoop(
    rate,
    (begun) => begun < (rate * durationMs) / 1000,
    async (index) => {
      const { status, headers } = await api.call('POST', '/v1/cases', { type: 'steps', dossier });
      if (status !== 201) throw new Error(`A start was answered with ${status}.`);
      return index % sampleEvery === 0 ? timed(() => untilListed(api, headers['caseline-write'])) : [];
    },
  );
  await untilAllListedAsCompleted(ns);
  const seconds = (performance.now() - startedAt) / 1000;

  const lags = samples.flat();
  return {
    'Peak, cases a second': peak,
    'Completed and listed at half of it, a second': ((await ns.completedCases()) - before) / seconds,
    'Lists behind, p50 ms': percentile(lags, 0.5),
    'Lists behind, p95 ms': percentile(lags, 0.95),
    'Lists behind, at most, ms': Math.max(...lags),
  };
}

async function untilListed(api: Api, mark: string): Promise<void> {
  const { behind } = await api.get(`/v1/lists/cases?limit=1&after=${mark}`, { prefer: 'wait=60' });
  if (behind) throw new Error('The lists are more than a minute behind.');
}

async function untilAllListedAsCompleted(ns: Namespace): Promise<void> {
  const listed = `"${listsSchemaOf(ns.name)}".listed_cases where document ->> 'status' = 'completed'`;
  const all = await ns.count('caseline.cases');
  await until(
    () => ns.count(listed),
    (count) => count === all,
  );
}
