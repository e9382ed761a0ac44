import { caselineIn, emptyNamespace } from '../systems/caseline.js';
import { startDbos } from '../systems/dbos.js';
import { startFloor } from '../systems/floor.js';
import { startOperaton } from '../systems/operaton.js';
import { startRestate } from '../systems/restate.js';
import type { Ground, StartSystem, System } from '../systems/system.js';
import type { Bench } from '../tools/grounds.js';
import { tenASecond, timed } from '../tools/open-loop.js';
import { type Figures, percentile, printRun, titled } from '../tools/statistics.js';
import { peakOf } from '../tools/throughput.js';

const caselineOn = (relay: string) => async (ground: Ground) => caselineIn(await emptyNamespace(ground, relay), ground);

export const systems: Record<string, { title: string; start: StartSystem; warmUpMs?: number }> = {
  debezium: { title: 'Caseline on Debezium', start: caselineOn('debezium') },
  restate: { title: 'Restate', start: startRestate },
  dbos: { title: 'DBOS', start: startDbos },
  poller: { title: 'Caseline on the poller', start: caselineOn('poller') },
  embedded: { title: 'Caseline embedded', start: caselineOn('embedded') },
  // On two cores its JVM compiles for minutes, and runs at a fraction of its speed until then.
  operaton: { title: 'Operaton', start: startOperaton, warmUpMs: 120_000 },
  floor: { title: 'PostgreSQL alone', start: startFloor, warmUpMs: 3000 },
};

export const charted = {
  measures: ['Three steps, cases a second', 'Orders, cases a second'],
  leftOut: [systems.floor.title],
};

/** In rounds, so that a slow spell of the machine does not fall on one system alone. Each begins with an empty store. */
export async function measureSideBySide(bench: Bench, names: string[]): Promise<Map<string, Figures[]>> {
  const bySystem = new Map<string, Figures[]>();
  for (let round = 1; round <= bench.runs; round++) {
    for (const { title, start, warmUpMs = 20_000 } of names.map((name) => systems[name])) {
      const figures = await bench.onGround(async (ground) => measure(await start(ground), warmUpMs));
      printRun(`${title}, run ${round}`, figures);
      bySystem.set(title, [...(bySystem.get(title) ?? []), figures]);
    }
  }
  return bySystem;
}

async function measure(system: System, warmUpMs: number): Promise<Figures> {
  const steps = await peakOf(system, system.steps, warmUpMs);
  const latencies = await tenASecond(() => timed(system.runSteps));
  return {
    ...titled('Three steps', {
      ...steps,
      'p50 ms at 10 a second': percentile(latencies, 0.5),
      'p99 ms at 10 a second': percentile(latencies, 0.99),
    }),
    // Much of its code is warm by now.
    ...(system.orders && titled('Orders', await peakOf(system, system.orders, warmUpMs / 3))),
  };
}
