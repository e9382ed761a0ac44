import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { fetchJars, jarsFolder } from '../../cli/stack/jars.js';
import { until } from '../support/until.js';
import { fakeMachine, temporaryFolder } from './fake-machine.js';

const UNPACK = 'mkdir -p jars/kafka';

function download(signal = new AbortController().signal): Promise<string> {
  return fetchJars({ logFile: join(temporaryFolder(), 'maven.log'), onProgress: () => {}, signal });
}

test('two downloads at once end in one cache', async () => {
  const { cache } = fakeMachine({ mvn: UNPACK });
  expect(await Promise.all([download(), download()])).toEqual([jarsFolder(), jarsFolder()]);
  expect(readdirSync(cache)).toEqual([basename(jarsFolder())]);
});

test('a failed download quotes Maven and leaves nothing in the cache', async () => {
  const { cache } = fakeMachine({ mvn: `${UNPACK}; echo 'Could not transfer artifact'; exit 1` });
  await expect(download()).rejects.toThrow(/maven\.log\nCould not transfer artifact/);
  expect(readdirSync(cache)).toEqual([]);
});

test('an interrupted download leaves nothing in the cache', async () => {
  const { cache } = fakeMachine({ mvn: `${UNPACK}; exec tail -f /dev/null` });
  const interruption = new AbortController();
  const downloading = download(interruption.signal);
  await until(() => readdirSync(cache).some((name) => existsSync(join(cache, name, 'jars'))));

  interruption.abort(new Error('Interrupted'));

  await expect(downloading).rejects.toThrow('Interrupted');
  expect(readdirSync(cache)).toEqual([]);
});
