// npm run drill -- matrix [--relay NAME]… [--postgres VERSION]… [TEST]…: the pipeline's tests on each relay and PostgreSQL.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { withLifetime } from '../cli/lifetime.js';
import { OLDEST_POSTGRES } from '../cli/stack/installed.js';
import { borrowedPostgres, obtainPostgres, type Postgres } from './postgres-releases.js';

const anywhere = 'pipeline workers case-lock save-points messages bulk lists bpmn case-data dynamic-work'.split(' ');
const withKafka = [...anywhere, ...'analytics archiving tenants outbound inbound/inbound setup scaling'.split(' ')];
/** Files in test/stack/. Those that choose their own relays run once for each PostgreSQL. */
const testsOf: Record<string, string[]> = {
  debezium: withKafka,
  poller: [...withKafka, 'poller', 'relays'],
  embedded: anywhere,
};

interface Leg {
  PostgreSQL: string;
  relay: string;
  passed: number;
  failed: number;
  skipped: number;
  seconds: number;
  verdict: 'pass' | 'FAIL';
}

const root = fileURLToPath(new URL('..', import.meta.url));
const { BORROWED_STACK } = process.env;
const { values, positionals: only } = parseArgs({
  allowPositionals: true,
  options: { relay: { type: 'string', multiple: true }, postgres: { type: 'string', multiple: true } },
});
const { relay: relays = Object.keys(testsOf), postgres: releases = [`${OLDEST_POSTGRES}`, 'newest'] } = values;

function refuse(reason: string): never {
  const usage = `[--relay ${Object.keys(testsOf).join('|')}]… [--postgres VERSION|newest]… [TEST]…`;
  console.error(`${reason}\nUsage: npm run drill -- matrix ${usage}`);
  process.exit(2);
}

/** Each leg has a stack of its own, unless one is borrowed. */
async function runLeg(
  postgres: Postgres,
  relay: string,
  tests: string[],
  report: string,
  signal: AbortSignal,
): Promise<Leg> {
  const began = Date.now();
  const files = tests.map((name) => `test/stack/${name}.test.ts`);
  const flags = ['--project=stack', '--reporter=default', '--reporter=json', `--outputFile=${report}`];
  const vitest = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...flags, ...files], {
    cwd: root,
    stdio: 'inherit',
    // Under CI a missing server fails the tests, where it would otherwise skip them.
    env: { ...process.env, TEST_RELAY: relay, CASELINE_PG_BIN: postgres.bin, CI: 'true' },
  });
  const interrupt = () => vitest.kill('SIGINT');
  signal.addEventListener('abort', interrupt);
  const [code] = await once(vitest, 'exit');
  signal.removeEventListener('abort', interrupt);
  const counts = await readFile(report, 'utf8').then(JSON.parse, () => ({}));
  const { numPassedTests: passed = 0, numFailedTests: failed = 0, numPendingTests: skipped = 0 } = counts;
  const seconds = Math.round((Date.now() - began) / 1000);
  const verdict = code === 0 && passed > 0 ? 'pass' : 'FAIL';
  return { PostgreSQL: postgres.version, relay, passed, failed, skipped, seconds, verdict };
}

const strayRelay = relays.find((relay) => !Object.hasOwn(testsOf, relay));
if (strayRelay !== undefined) refuse(`There is no relay "${strayRelay}".`);
const known = [...new Set(relays.flatMap((relay) => testsOf[relay] ?? []))];
const strayTest = only.find((name) => !known.includes(name));
if (strayTest !== undefined) refuse(`There is no test "${strayTest}". Choose from ${known.join(', ')}.`);
const strayRelease = releases.find((release) => release !== 'newest' && !(Number(release) >= OLDEST_POSTGRES));
if (strayRelease !== undefined) refuse(`"${strayRelease}" is no PostgreSQL version from ${OLDEST_POSTGRES} on.`);
if (BORROWED_STACK && values.postgres) refuse('The stack in BORROWED_STACK has its own PostgreSQL.');

await withLifetime(async ({ signal, defer }) => {
  const folder = await mkdtemp(join(tmpdir(), 'caseline-matrix-'));
  defer(() => rm(folder, { recursive: true, force: true }));
  await chmod(folder, 0o755); // Under root, PostgreSQL runs as another user.
  const servers: Postgres[] = [];
  if (BORROWED_STACK) servers.push(await borrowedPostgres(BORROWED_STACK));
  else for (const release of new Set(releases)) servers.push(await obtainPostgres(release, folder, signal));

  const legs: Leg[] = [];
  for (const postgres of servers) {
    for (const relay of relays) {
      const tests = testsOf[relay]?.filter((name) => only.length === 0 || only.includes(name)) ?? [];
      if (signal.aborted || tests.length === 0) continue;
      console.log(`\nPostgreSQL ${postgres.version}, relay ${relay}`);
      legs.push(await runLeg(postgres, relay, tests, join(folder, `${legs.length}.json`), signal));
    }
  }
  console.table(legs);
  if (signal.aborted || legs.some(({ verdict }) => verdict === 'FAIL')) process.exitCode = 1;
}).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
