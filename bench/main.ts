// npm run bench [-- WORKLOAD… --runs N]. docs/performance.md has the method and the figures.
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { withLifetime } from '../cli/lifetime.js';
import { startStack } from '../cli/stack/index.js';
import { Namespace } from '../test/support/namespace.js';
import { measureBroadcast } from './broadcast.js';
import { measureBulk } from './bulk.js';
import { measureEngine } from './engine.js';
import { measureInbound } from './inbound.js';
import { measureLists } from './lists.js';
import { measureListsLag } from './lists-lag.js';
import { measureMessageRace } from './message-race.js';
import { measureMultiInstance } from './multi-instance.js';
import { medianAndRange } from './statistics.js';
import { measureThreeSteps } from './three-steps.js';
import { measureVerify } from './verify.js';

const onStack = {
  'three-steps': measureThreeSteps,
  'multi-instance': measureMultiInstance,
  'message-race': measureMessageRace,
  broadcast: measureBroadcast,
  inbound: measureInbound,
  'bulk-500': (ns) => measureBulk(ns, 500),
  'bulk-50000': (ns) => measureBulk(ns, 50_000),
  'lists-100000': (ns) => measureLists(ns, 100_000),
  'lists-1000000': (ns) => measureLists(ns, 1_000_000),
  'lists-lag': measureListsLag,
  verify: (ns) => measureVerify(ns, 100_000),
};

const names = ['engine', ...Object.keys(onStack)];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
});
const chosen = positionals.length > 0 ? positionals : ['three-steps'];
if (!chosen.every((name) => names.includes(name)) || !(Number(values.runs) >= 1)) {
  console.error(`Usage: npm run bench -- [${names.join(' | ')}]… [--runs N]`);
  process.exit(2);
}

const project = fileURLToPath(new URL('project', import.meta.url));
/** Settings from the caller's environment can be tried out. The stack's addresses always win. */
const tried = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('CASELINE_')));

async function report(name: string, runOnce: () => Promise<Record<string, number>>): Promise<void> {
  const runs = [];
  while (runs.length < Number(values.runs)) {
    runs.push(await runOnce());
    console.log(
      `${name}, run ${runs.length}: ${Object.values(runs.at(-1))
        .map((value) => value.toFixed(1))
        .join(', ')}`,
    );
  }
  console.log(`\n${name} on ${availableParallelism()} cores: median (range) of ${runs.length} runs`);
  for (const measure of Object.keys(runs[0])) {
    console.log(`  ${measure.padEnd(56)} ${medianAndRange(runs.map((run) => run[measure]))}`);
  }
}

if (chosen.includes('engine')) await report('engine', measureEngine);

await withLifetime(async ({ signal, defer, untilStopped }) => {
  if (!chosen.some((name) => name in onStack)) return;
  const dataDir = await mkdtemp(join(tmpdir(), 'caseline-bench-'));
  defer(() => rm(dataDir, { recursive: true, force: true }));
  const stack = await startStack({ dataDir, tuning: 'throughput', onProgress: console.log, signal });
  defer(stack.stop);

  async function runOnEmptyStore(name: string): Promise<Record<string, number>> {
    const ns = new Namespace(
      { ...tried, ...stack.settings, CASELINE_RELAY: tried.CASELINE_RELAY ?? 'debezium' },
      project,
    );
    try {
      await ns.setUp();
      return await Promise.race([onStack[name](ns), untilStopped().then(() => Promise.reject(signal.reason))]);
    } finally {
      await ns.remove();
    }
  }

  for (const name of chosen.filter((name) => name in onStack)) {
    await report(name, () => runOnEmptyStore(name));
  }
});
