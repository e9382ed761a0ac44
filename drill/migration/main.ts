// npm run drill -- migration [--cases N]. docs/reference/migration.md has the method.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Lifetime, withLifetime } from '../../cli/lifetime.js';
import { Namespace } from '../../test/support/namespace.js';
import { settingsOfStack } from '../stack-settings.js';
import { migrateInUse } from './migrate-in-use.js';
import { mapping } from './models.js';

const project = fileURLToPath(new URL('../../test/support/project', import.meta.url));

function casesOrExit(): number {
  try {
    const cases = Number(parseArgs({ options: { cases: { type: 'string', default: '10000' } } }).values.cases);
    if (Number.isInteger(cases) && cases >= 1000) return cases;
    throw new Error('--cases must be 1000 or more: a smaller batch may end before the cases are used.');
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: npm run drill -- migration [--cases N]`);
    process.exit(2);
  }
}

async function run(lifetime: Lifetime, cases: number): Promise<string[]> {
  const own = { CASELINE_RELAY: 'debezium', CASELINE_PARTITIONS: '4' };
  const ns = new Namespace({ ...(await settingsOfStack(lifetime)), ...own }, project);
  lifetime.defer(() => ns.remove());
  await ns.setUp();
  const { api } = await ns.serve();
  console.log(`Bringing ${cases} cases to their waits.`);
  const report = await migrateInUse(ns, api, cases, console.log);
  const { faults, seconds, migratedAt, meanwhile, forecast, counts, checker } = report;
  console.log(`From the first migration to the last: ${seconds.toFixed(1)} s`);
  console.log(`Waiting when they migrated: ${JSON.stringify(migratedAt)}`);
  console.log(`Meanwhile: ${JSON.stringify(meanwhile)}\n${checker.output}`);
  return [
    ...faults,
    ...(forecast.migratable === cases ? [] : [`The dry run let only ${forecast.migratable} cases go.`]),
    ...(counts.applied === cases ? [] : [`Only ${counts.applied} cases were migrated.`]),
    ...Object.entries(meanwhile).flatMap(([type, times]) => (times > 0 ? [] : `No ${type} fell into the batch.`)),
    // Else the rule that judges such a wait has judged nothing.
    ...[...Object.keys(mapping), 'deposit'].flatMap((id) => (migratedAt[id] ? [] : `No case was migrated at "${id}".`)),
    ...(checker.code === 0 ? [] : ['The checker disagrees.']),
  ];
}

const cases = casesOrExit();
let faults: string[] = [];
await withLifetime(async (lifetime) => {
  faults = await run(lifetime, cases);
}).catch((error: Error) => faults.push(error.message));
console.log([...faults.slice(0, 20), faults.length === 0 ? 'PASSED' : 'FAILED'].join('\n'));
process.exit(faults.length === 0 ? 0 : 1);
