// npm run drill -- matrix [--relay NAME]… [--pg-bin FOLDER]… [TEST]…: the pipeline's tests on each relay and PostgreSQL.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, parseEnv } from 'node:util';
import { withLifetime } from '../cli/lifetime.js';
import { findPostgres } from '../cli/stack/installed.js';
import { Database } from '../store/database/database.js';
import { postgresDriver } from '../store/database/postgres.js';

const anywhere = 'pipeline workers case-lock save-points messages bulk lists bpmn case-data dynamic-work'.split(' ');
const withKafka = [...anywhere, 'analytics', 'archiving', 'tenants', 'outbound', 'inbound/inbound', 'setup'];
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
const { BORROWED_STACK, CASELINE_PG_BIN = '' } = process.env;
const { values, positionals: only } = parseArgs({
  allowPositionals: true,
  options: { relay: { type: 'string', multiple: true }, 'pg-bin': { type: 'string', multiple: true } },
});
const { relay: relays = Object.keys(testsOf), 'pg-bin': folders = [CASELINE_PG_BIN] } = values;

function refuse(reason: string): never {
  const usage = `[--relay ${Object.keys(testsOf).join('|')}]… [--pg-bin FOLDER]… [TEST]…`;
  console.error(`${reason}\nUsage: npm run drill -- matrix ${usage}`);
  process.exit(2);
}

/** For the tests that follow, too. */
async function usePostgres(folder: string): Promise<string> {
  if (BORROWED_STACK) return borrowedVersion(BORROWED_STACK);
  process.env.CASELINE_PG_BIN = folder;
  return `${(await findPostgres())?.version ?? refuse(`No PostgreSQL that runs was found in ${folder || 'the usual places'}.`)}`;
}

async function borrowedVersion(envFile: string): Promise<string> {
  const { CASELINE_DATABASE_URL = '' } = parseEnv(await readFile(envFile, 'utf8')) as NodeJS.ProcessEnv;
  const db = new Database(postgresDriver(CASELINE_DATABASE_URL, 1), 'none');
  const [row] = await db.query<{ server_version: string }>('show server_version').finally(() => db.close());
  return `${Number.parseInt(row?.server_version ?? '', 10)}`;
}

/** Each leg has a stack of its own, unless one is borrowed. */
async function runLeg(
  version: string,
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
    env: { ...process.env, TEST_RELAY: relay, CI: 'true' },
  });
  const interrupt = () => vitest.kill('SIGINT');
  signal.addEventListener('abort', interrupt);
  const [code] = await once(vitest, 'exit');
  signal.removeEventListener('abort', interrupt);
  const counts = await readFile(report, 'utf8').then(JSON.parse, () => ({}));
  const { numPassedTests: passed = 0, numFailedTests: failed = 0, numPendingTests: skipped = 0 } = counts;
  const seconds = Math.round((Date.now() - began) / 1000);
  const verdict = code === 0 && passed > 0 ? 'pass' : 'FAIL';
  return { PostgreSQL: version, relay, passed, failed, skipped, seconds, verdict };
}

const strayRelay = relays.find((relay) => !Object.hasOwn(testsOf, relay));
if (strayRelay !== undefined) refuse(`There is no relay "${strayRelay}".`);
const known = [...new Set(relays.flatMap((relay) => testsOf[relay] ?? []))];
const strayTest = only.find((name) => !known.includes(name));
if (strayTest !== undefined) refuse(`There is no test "${strayTest}". Choose from ${known.join(', ')}.`);
if (BORROWED_STACK && values['pg-bin']) refuse('The stack in BORROWED_STACK has its own PostgreSQL.');
for (const folder of folders) await usePostgres(folder);

await withLifetime(async ({ signal, defer }) => {
  const reports = await mkdtemp(join(tmpdir(), 'caseline-matrix-'));
  defer(() => rm(reports, { recursive: true, force: true }));
  const legs: Leg[] = [];
  for (const folder of folders) {
    const version = await usePostgres(folder);
    for (const relay of relays) {
      const tests = testsOf[relay]?.filter((name) => only.length === 0 || only.includes(name)) ?? [];
      if (signal.aborted || tests.length === 0) continue;
      console.log(`\nPostgreSQL ${version}, relay ${relay}`);
      legs.push(await runLeg(version, relay, tests, join(reports, `${legs.length}.json`), signal));
    }
  }
  console.table(legs);
  if (signal.aborted || legs.some(({ verdict }) => verdict === 'FAIL')) process.exitCode = 1;
});
