import type { Load, System } from '../systems/system.js';
import { openLoop, timed } from '../tools/open-loop.js';
import { percentile } from '../tools/statistics.js';
import { burst, type Figures } from '../tools/throughput.js';

const [warmUpMs, burstMs] = [20_000, 15_000];

export async function peakOf(system: System, load: Load): Promise<Figures> {
  await burst(system, load, warmUpMs);
  return burst(system, load, burstMs);
}

export async function measureThreeSteps(system: System): Promise<Figures> {
  const peak = await peakOf(system, system.steps);
  const latencies = await openLoop(
    10,
    (begun) => begun < 200,
    () => timed(system.runSteps),
  );
  return {
    ...peak,
    'p50 at 10 a second, ms': percentile(latencies, 0.5),
    'p99 at 10 a second, ms': percentile(latencies, 0.99),
  };
}

export const measureOrders = async (system: System): Promise<Figures> =>
  system.orders ? peakOf(system, system.orders) : {};
