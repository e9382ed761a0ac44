import { setTimeout } from 'node:timers/promises';
import { model } from '../test/engine/model-builder.js';
import type { Api } from '../test/support/api.js';
import type { Namespace } from '../test/support/namespace.js';
import { openLoop, timed } from './open-loop.js';
import { percentile } from './statistics.js';

const step = { 'camunda:topic': 'step' };
const threeSteps = model('steps').serviceTask('a', step).serviceTask('b', step).serviceTask('c', step).end();
export const dossier = { applicant: 'Harbour Bakery', amount: 1270, note: 'x'.repeat(245) };

const casesInFlight = 2000;
const connections = 64;

/** A 300-byte dossier passes three queued tasks that do nothing. */
export async function measureThreeSteps(ns: Namespace): Promise<Record<string, number>> {
  const { api } = await ns.serve();
  const throughput = await peakRate(ns, api);
  const latencies = await openLoop(
    10,
    (begun) => begun < 200,
    () => timed(() => runToItsEnd(api)),
  );
  return {
    'Cases a second': throughput,
    'p50 at 10 starts a second, ms': percentile(latencies, 0.5),
    'p99 at 10 starts a second, ms': percentile(latencies, 0.99),
  };
}

/** In cases a second, after a warm-up. */
export async function peakRate(ns: Namespace, api: Api, durationMs = 15_000): Promise<number> {
  await api.deploy(threeSteps);
  await casesPerSecond(ns, api, (durationMs * 2) / 3);
  return casesPerSecond(ns, api, durationMs);
}

async function runToItsEnd(api: Api): Promise<void> {
  const { id, status } = await api.run('steps', dossier);
  if (status !== 'completed') throw new Error(`Case ${id} did not complete.`);
}

/** Starts cases for this long, and times them from the first start to the last completion that the database shows. */
async function casesPerSecond(ns: Namespace, api: Api, durationMs: number): Promise<number> {
  const before = await ns.completedCases();
  const startedAt = performance.now();
  let [started, completed] = [0, 0];
  const isStarting = () => performance.now() < startedAt + durationMs;

  async function startCases(): Promise<void> {
    while (isStarting()) {
      if (started - completed >= casesInFlight) await setTimeout(10);
      else {
        started++;
        await api.start('steps', dossier);
      }
    }
  }
  async function countCompleted(): Promise<void> {
    while (isStarting() || completed < started) {
      await setTimeout(200);
      completed = (await ns.completedCases()) - before;
    }
  }
  await Promise.all([countCompleted(), ...Array.from({ length: connections }, startCases)]);
  return completed / ((performance.now() - startedAt) / 1000);
}
