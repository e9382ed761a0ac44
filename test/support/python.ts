// Python with librdkafka, as another team would use it.
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { installed, pythonNeeded, pythonWith } from './venv.js';

const requirements = fileURLToPath(new URL('../../examples/analytics/requirements.txt', import.meta.url));

if (!installed) {
  if (process.env.CI === 'true') throw new Error(`CI must run the tests that use Python, but cannot. ${pythonNeeded}`);
  process.stderr.write(`\n*** SKIPPING the tests that use Python ***\n  - ${pythonNeeded}\n\n`);
}

/** Takes the place of `test` for a test that calls `python`. */
export const testWithPython: typeof test.skip = installed ? test : test.skip;

/** The interpreter of a venv that has confluent-kafka. */
export const python = (): Promise<string> => pythonWith(requirements);
