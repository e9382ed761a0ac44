// npm run bench [-- WORKLOAD… --runs N]. docs/performance.md has the method and the figures.
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { withLifetime } from '../cli/lifetime.js';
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

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    system: { type: 'string', multiple: true, default: Object.keys(systems) },
    chart: { type: 'string' },
  },
});

/** Each run has an empty namespace. */
const inNamespace = (measure) => (bench: Bench) =>
  bench.repeat(() => bench.onGround(async (ground) => measure(await emptyNamespace(ground), ground)));

async function sideBySide(bench: Bench) {
  const bySystem = await measureSideBySide(bench, values.system);
  if (values.chart) await writeFile(values.chart, chartOf(bySystem, charted));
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

const chosen = positionals.length > 0 ? positionals : ['side-by-side'];
const areAllIn = (names: string[], known: object) => names.every((name) => Object.hasOwn(known, name));
if (!areAllIn(chosen, workloads) || !areAllIn(values.system, systems) || !/^[1-9]\d*$/.test(values.runs)) {
  console.error(`Usage: npm run bench -- [WORKLOAD…] [--runs N] [--system SYSTEM]… [--chart FILE.svg]
Workloads: ${Object.keys(workloads).join(', ')}
Systems:   ${Object.keys(systems).join(', ')}`);
  process.exit(2);
}

console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
await withLifetime(async (lifetime) => {
  const bench = new Bench(lifetime, Number(values.runs));
  for (const name of chosen) {
    const measured = await workloads[name](bench);
    for (const [title, runs] of Array.isArray(measured) ? [[name, measured]] : measured) printRuns(title, runs);
  }
});
