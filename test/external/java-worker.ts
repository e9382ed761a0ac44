import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished, test } from 'vitest';
import { findJava, outputOf } from '../../cli/stack/installed.js';
import { temporaryFolder } from '../support/folders.js';

const run = promisify(execFile);
const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

const [java, maven] = await Promise.all([findJava(), outputOf('mvn', ['--version'])]);

if (!java || !maven) {
  const needed = 'Java 17 and Maven are needed. Install them with `apt-get install maven` or `brew install maven`.';
  if (process.env.CI === 'true') throw new Error(`CI must run Camunda's Java client, but cannot. ${needed}`);
  process.stderr.write(`\n*** SKIPPING the test of Camunda's Java client ***\n  - ${needed}\n\n`);
}

/** Takes the place of `test` for a test that calls `runJavaWorker`. */
export const testWithJava: typeof test.skip = java && maven ? test : test.skip;

/** Runs Worker.java until the test ends. Rejects if it ends before. */
export async function runJavaWorker(url: string, password: string): Promise<never> {
  const listing = join(temporaryFolder(), 'classpath');
  const goal = ['dependency:build-classpath', `-Dmdep.outputFile=${listing}`];
  await run('mvn', ['--batch-mode', '--quiet', '--file', beside('pom.xml'), ...goal]);
  const classpath = await readFile(listing, 'utf8');
  const worker = run(java.path, ['-XX:TieredStopAtLevel=1', '-cp', classpath, beside('Worker.java'), url, password]);
  onTestFinished(() => void worker.child.stdin.end());
  throw new Error(`The worker has ended: ${(await worker).stderr}`);
}
