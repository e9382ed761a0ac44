// npm run bench [-- WORKLOAD… --runs N]. docs/performance.md has the method and the figures.
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { withLifetime } from '../cli/lifetime.js';
import { readArguments } from './arguments.js';
import { emptyNamespace } from './systems/caseline.js';
import { chartOf } from './tools/chart.js';
import { Bench } from './tools/grounds.js';
import { printRuns } from './tools/statistics.js';
import { measureBacklog } from './workloads/backlog.js';
import { measureBroadcast } from './workloads/broadcast.js';
import { measureBulk } from './workloads/bulk.js';
import { measureEngine } from './workloads/engine.js';
import { measureIdle } from './workloads/idle.js';
import { measureInbound } from './workloads/inbound.js';
import { measureLists } from './workloads/lists.js';
import { measureListsLag } from './workloads/lists-lag.js';
import { measureLongCase } from './workloads/long-case.js';
import { measureMessageRace } from './workloads/message-race.js';
import { measureMultiInstance } from './workloads/multi-instance.js';
import { measureQueuedSteps } from './workloads/queued-steps.js';
import { charted, measureSideBySide, systems } from './workloads/side-by-side.js';
import { measureSlowHandlers } from './workloads/slow-handlers.js';
import { measureVerify } from './workloads/verify.js';
import { measureWaitingCases } from './workloads/waiting-cases.js';

/** Each run has an empty namespace. */
const inNamespace = (measure) => (bench: Bench) =>
  bench.repeat(() => bench.onGround(async (ground) => measure(await emptyNamespace(ground), ground)));

async function sideBySide(bench: Bench) {
  const bySystem = await measureSideBySide(bench, chosen.systems);
  if (chosen.chart) await writeFile(chosen.chart, chartOf(bySystem, charted));
  return bySystem;
}

const workloads = {
  'side-by-side': sideBySide,
  'queued-steps': (bench: Bench) => bench.repeat(() => measureQueuedSteps(bench)),
  'slow-handlers': inNamespace(measureSlowHandlers),
  backlog: inNamespace((ns) => measureBacklog(ns, [10_000, 100_000])),
  'bulk-500': inNamespace((ns) => measureBulk(ns, 500)),
  'bulk-50000': inNamespace((ns) => measureBulk(ns, 50_000)),
  'waiting-cases': (bench: Bench) => measureWaitingCases(bench, 1_000_000),
  'long-case': inNamespace(measureLongCase),
  idle: inNamespace(measureIdle),
  'multi-instance': inNamespace(measureMultiInstance),
  'message-race': inNamespace((ns) => measureMessageRace(ns)),
  broadcast: inNamespace((ns) => measureBroadcast(ns)),
  inbound: inNamespace((ns) => measureInbound(ns)),
  'lists-100000': inNamespace((ns) => measureLists(ns, 100_000)),
  'lists-1000000': inNamespace((ns) => measureLists(ns, 1_000_000)),
  'lists-lag': inNamespace(measureListsLag),
  verify: inNamespace((ns) => measureVerify(ns, 100_000)),
  engine: (bench: Bench) => bench.repeat(measureEngine),
};

const chosen = readArguments(Object.keys(workloads), Object.keys(systems));

console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
await withLifetime(async (lifetime) => {
  const bench = new Bench(lifetime, chosen.runs);
  for (const name of chosen.workloads) {
    const measured = await workloads[name](bench);
    for (const [title, runs] of Array.isArray(measured) ? [[name, measured]] : measured) printRuns(title, runs);
  }
});
