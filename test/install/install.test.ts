// Both ways of installing, from npm's registry as a user would. Most of their time is npm's, so they run side by side.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, test } from 'vitest';
import { Api, taskAt, waiting } from '../support/api.js';
import { examplesOf, pages } from '../support/manual.js';
import { until } from '../support/until.js';

const timeout = 600_000;
const root = mkdtempSync(join(tmpdir(), 'caseline-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

// What `npm test` has set would lead npm back to this checkout, and its tools would stand in for the project's own.
const outside = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|CASELINE_|VITEST|INIT_CWD)/.test(name),
);
const env = {
  ...Object.fromEntries(outside),
  PATH: process.env.PATH.replace(/[^:]*node_modules[^:]*:/g, ''),
  NO_COLOR: '1',
  CASELINE_PORT: '0',
  // Else two packages that the console is built with scan all the source as they are installed, and report on it.
  IBM_TELEMETRY_DISABLED: 'true',
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};

async function shell(cwd: string, script: string, more = {}): Promise<string> {
  const run = promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], { cwd, env: { ...env, ...more } });
  return (await run.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)))).stdout;
}

function emptyFolder(name: string): string {
  mkdirSync(join(root, name));
  return join(root, name);
}

/** In a process group of its own, as at a terminal, so that it can be sent a Ctrl-C. */
async function serve(cwd: string, command: string, onTestFinished) {
  const child = spawn('bash', ['-c', `exec ${command} 2>&1`], { cwd, env, detached: true });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGINT');
    await closed;
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  /** Takes what it matches off the output. */
  async function printed(pattern: RegExp): Promise<string> {
    const match = pattern.exec(
      await until(
        () => output,
        (text) => pattern.test(text),
        120_000,
      ),
    );
    output = output.slice(match.index + match[0].length);
    return match[1];
  }
  const api = new Api(await printed(/ready at (\S+)\n/), await printed(/Token: (\S+)\n/));
  const curl = await printed(/ {2}(curl .*)\n/);
  return { api, printed, claim: async () => JSON.parse(await shell(cwd, `${curl} --silent`)) };
}

const deadLinksIn = (installed: string): string[] =>
  pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]+)[#)]/g)]
      .map(([, target]) => join(dirname(page), target))
      .filter((target) => !existsSync(join(installed, target))),
  );

test.concurrent('the tutorial works from the tarball', { timeout }, async ({ expect, onTestFinished }) => {
  const folder = emptyFolder('expenses');
  const tarball = await shell('.', 'npm pack --ignore-scripts --silent --pack-destination "$root"', { root });
  const [install, start] = examplesOf('docs/tutorial.md', 'sh');
  const diffs = examplesOf('docs/tutorial.md', 'diff');
  function applyNextDiff(name: string): void {
    const lines = diffs.shift().split('\n');
    const [before, after] = ['-', '+'].map((sign) =>
      lines.flatMap((line) => (line[0] === sign ? line.slice(1) : [])).join('\n'),
    );
    const text = readFileSync(join(folder, name), 'utf8');
    expect(text).toContain(before);
    writeFileSync(join(folder, name), text.replace(before, after));
  }

  expect(await shell(folder, install, { CASELINE: join(root, tarball.trim()) })).toContain('2 passed');
  expect(deadLinksIn(join(folder, 'node_modules/caseline'))).toEqual([]);

  const { api, printed, claim } = await serve(folder, start.trim(), onTestFinished);
  const review = taskAt(await claim(), 'review');
  expect(await api.get(`/v1/tasks/${review.id}/form`)).toMatchObject({ source: 'file' });
  expect(await api.post(`/v1/tasks/${review.id}/complete`, { dossier: { approved: true } }, waiting)).toMatchObject({
    status: 'completed',
    dossier: { paymentReference: expect.stringMatching(/^PAY-/) },
  });

  applyNextDiff('caseline.config.ts');
  await printed(/Reloaded/);
  expect(await claim()).toMatchObject({ status: 'completed', dossier: { needsReview: false } });
  applyNextDiff('expense.test.ts');

  applyNextDiff('models/expense.schema.json');
  await printed(/Deployed expense, version 2\nRenewed/);
  applyNextDiff('caseline.config.ts');
  await printed(/Reloaded/);
  expect(await claim()).toMatchObject({ version: 2, dossier: { paidOn: expect.any(String) } });

  writeFileSync(
    join(folder, 'from-the-manual.ts'),
    examplesOf('docs/reference/testing.md', 'ts', 'Types from models').join('\n'),
  );
  expect(await shell(folder, 'npm test')).toContain('2 passed');
  diffs.push('-paidOn:\n+payedOn:');
  applyNextDiff('caseline.config.ts');
  await expect(shell(folder, 'npx tsc')).rejects.toThrow('NoSuchName<"payedOn">');
});

test.concurrent('a git URL installs, with its console, and runs a case', { timeout }, async ({
  expect,
  onTestFinished,
}) => {
  // The files as they are now, which the last commit may not have.
  const repository = emptyFolder('repository');
  const files = (await shell('.', 'git ls-files -z --cached --others --exclude-standard')).split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
  await shell(
    repository,
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Copy',
  );
  const folder = emptyFolder('from-git');

  await shell(folder, 'npm init --yes && npm install "git+file://$repository" && npx caseline init', { repository });

  const { api, claim } = await serve(folder, 'npx caseline dev', onTestFinished);
  const review = taskAt(await claim(), 'review');
  expect(await api.post(`/v1/tasks/${review.id}/complete`, { dossier: { approved: false } }, waiting)).toMatchObject({
    status: 'completed',
  });
  expect(await (await fetch(`${api.url}/console/`)).text()).toContain('<script');
});
