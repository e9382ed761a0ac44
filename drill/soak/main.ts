// npm run drill -- soak [--minutes N] [--rate N]. docs/reference/retention.md has the method.
// One process runs all roles, under Debezium. Once the load has stopped, the slot must also let go of the WAL that
// another database writes. A case that does not end, or an error in the log, fails the run too.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Lifetime, withLifetime } from '../../cli/lifetime.js';
import { Namespace } from '../../test/support/namespace.js';
import { settingsOfStack } from '../stack-settings.js';
import { type Options, shortRetention, soak } from './soak.js';

const usage = 'Usage: npm run drill -- soak [--minutes N] [--rate CASES_A_SECOND]';
const project = fileURLToPath(new URL('project', import.meta.url));
/** The caller may try out other periods, and see the soak fail with a long one. */
const tried = Object.entries(process.env).filter(([name]) => Object.hasOwn(shortRetention, name));

function optionsOrExit(): Options {
  try {
    const { values } = parseArgs({
      options: { minutes: { type: 'string', default: '30' }, rate: { type: 'string', default: '10' } },
    });
    const [minutes, perSecond] = [Number(values.minutes), Number(values.rate)];
    if (!(minutes >= 3)) throw new Error('--minutes must be 3 or more: the tables take one to fill.');
    if (!(perSecond >= 1 && perSecond <= 1000)) throw new Error('--rate must be from 1 to 1000.');
    return { minutes, perSecond };
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

const options = optionsOrExit();
let hasPassed = true;
function fail(reason: string): void {
  console.log(reason);
  hasPassed = false;
}

async function run(lifetime: Lifetime): Promise<void> {
  const own = { CASELINE_RELAY: 'debezium', CASELINE_AUDIT_STORE: 'true', CASELINE_PARTITIONS: '4' };
  const ns = new Namespace({ ...(await settingsOfStack(lifetime)), ...own }, project);
  lifetime.defer(() => ns.remove().catch((error: Error) => console.log(`${ns.name} is left over: ${error.message}`)));
  await ns.setUp();
  const server = await ns.serve(undefined, { ...shortRetention, ...Object.fromEntries(tried) });
  console.log(`${options.perSecond} cases a second for ${options.minutes} minutes.\n`);
  for await (const fault of soak(ns, server, options, lifetime.signal)) fail(fault);
}

await withLifetime(run).catch((error: Error) => fail(error.message));
console.log(hasPassed ? 'PASSED' : 'FAILED');
// After an error, the load may still be going on.
process.exit(hasPassed ? 0 : 1);
