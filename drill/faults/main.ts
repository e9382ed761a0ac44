// npm run drill [-- FLAG…]. docs/drill.md has the method.
import { once, setMaxListeners } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withLifetime } from '../../cli/lifetime.js';
import { drill } from './drill.js';
import { type Options, readOptions, usage } from './options.js';

const borrowed = process.env.BORROWED_STACK || undefined;

function optionsOrExit(): Options {
  try {
    return readOptions(process.argv.slice(2), borrowed !== undefined);
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

const options = optionsOrExit();
const dataDir = await mkdtemp(join(tmpdir(), 'caseline-drill-'));
await mkdir(join(dataDir, 'logs'), { mode: 0o700 });
console.log(
  `Seed ${options.seed}: ${options.cases} cases at ${options.rate} a second and ${options.faults} faults, with the relay ${options.relay}.`,
);

let hasPassed = false;
await withLifetime(async ({ signal: interrupted, defer }) => {
  const ending = new AbortController();
  const { signal } = ending;
  setMaxListeners(0, signal);
  const fail = (error: Error) => ending.abort(error);
  interrupted.addEventListener('abort', () => fail(interrupted.reason));
  try {
    // A race, because the drill may be waiting for a server that it has frozen.
    const failure = once(signal, 'abort').then(() => Promise.reject(signal.reason));
    hasPassed = await Promise.race([drill(options, { dataDir, borrowed, signal, defer, fail }), failure]);
  } catch (error) {
    console.error(`\n${(error as Error).message}`);
  } finally {
    ending.abort(new Error('The drill has ended.'));
  }
});

if (hasPassed) await rm(dataDir, { recursive: true, force: true, maxRetries: 3 });
console.log(
  hasPassed ? 'PASSED' : `FAILED with seed ${options.seed}. The logs, the journal and the data are in ${dataDir}`,
);
// A client may still be waiting for a server that is gone.
process.exit(hasPassed ? 0 : 1);
