// npm run drill -- schemathesis [--examples N] [--seed N] [--only REGEX] [--phases coverage,fuzzing]
// Runs Schemathesis on every operation of the OpenAPI document, against a Caseline that it starts on loopback.
// It fails on a 5xx, an error in the log, or an answer that the document does not describe. It needs Python 3.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { PermanentFailure } from '../../sdk/index.js';
import { startEmbedded } from '../../test/support/embedded.js';
import { keptLog } from '../../test/support/kept-log.js';
import { pythonWith } from '../../test/support/venv.js';
import { serveTargets } from './targets.js';

const { values: flags } = parseArgs({
  options: {
    examples: { type: 'string', default: '50' },
    seed: { type: 'string', default: `${randomInt(2 ** 31)}` },
    phases: { type: 'string', default: 'coverage,fuzzing' },
    only: { type: 'string' },
  },
});
const checks = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];
const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const python = await pythonWith(beside('requirements.txt'));
const { log, lines } = keptLog('error');
const tasks = { fail: () => Promise.reject(new PermanentFailure('Broken')) };
const caseline = await startEmbedded({ tasks }, { CASELINE_AUDIT_STORE: 'true' }, log);
const targets = await serveTargets(caseline);
const folder = mkdtempSync(join(tmpdir(), 'caseline-'));
const answersFile = join(folder, 'answers.jsonl');
try {
  writeFileSync(answersFile, '');
  // A method that the document does not have is no operation of it.
  writeFileSync(join(folder, 'schemathesis.toml'), '[phases.coverage]\nunexpected-methods = []\n');
  const hasPassed = await runSchemathesis();
  const serverErrors = report();
  process.exitCode = hasPassed && serverErrors === 0 && lines.length === 0 ? 0 : 1;
} finally {
  targets.close();
  await caseline.stop();
  rmSync(folder, { recursive: true });
}

async function runSchemathesis(): Promise<boolean> {
  const { url, token } = caseline.api;
  const args = [
    ['-m', 'schemathesis.cli', 'run', `${url}/openapi.json`, '--url', url, '--max-redirects', '0'],
    ['--header', `Authorization: Bearer ${token}`, '--generation-with-security-parameters', 'false'],
    ['--checks', checks.join(), '--phases', flags.phases, '--continue-on-failure', '--no-shrink'],
    ['--max-examples', flags.examples, '--seed', flags.seed, '--generation-database', 'none'],
    ['--suppress-health-check', 'all', '--warnings', 'off', '--request-timeout', '120'],
    flags.only ? ['--include-name-regex', flags.only] : [],
  ];
  const env = {
    ...process.env,
    SCHEMATHESIS_HOOKS: beside('hooks.py'),
    DRILL_TARGETS: targets.url,
    DRILL_ANSWERS: answersFile,
    PYTHONDONTWRITEBYTECODE: '1',
    no_proxy: '127.0.0.1',
  };
  const [code] = await once(spawn(python, args.flat(), { cwd: folder, env, stdio: 'inherit' }), 'close');
  return code === 0;
}

/** Returns how many answers were server errors. */
function report(): number {
  const answers = readFileSync(answersFile, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const inClass = (digit: number) => answers.filter(({ status }) => Math.floor(status / 100) === digit);
  const operations = new Set(answers.map(({ operation }) => operation));
  const succeeded = new Set(inClass(2).map(({ operation }) => operation));
  const byClass = [2, 4, 5].map((digit) => `${inClass(digit).length} ${digit}xx`).join(', ');
  console.log(`Seed ${flags.seed}: ${answers.length} requests to ${operations.size} operations. ${byClass}.`);
  for (const operation of operations) if (!succeeded.has(operation)) console.log(`Never succeeded: ${operation}`);
  console.log(`Errors in Caseline's log: ${lines.length}`);
  for (const line of new Map(lines.map((line) => [JSON.parse(line).err?.message, line])).values()) console.log(line);
  return inClass(5).length;
}
