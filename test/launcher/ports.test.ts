import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { choosePorts, LOOPBACK } from '../../cli/stack/ports.js';
import { temporaryFolder } from './fake-machine.js';

test('a port is kept while it is free, and replaced once it is taken', async () => {
  const file = join(temporaryFolder(), 'ports.json');
  const before = await choosePorts(file, ['free', 'taken']);
  const squatter = createServer().listen(before.taken, LOOPBACK);
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');

  const after = await choosePorts(file, ['free', 'taken']);

  expect(after.free).toBe(before.free);
  expect(after.taken).not.toBe(before.taken);
});

test.each(['{"kafka": 2', 'null', '{"kafka": -1}'])('a damaged file (%s) is replaced', async (content) => {
  const file = join(temporaryFolder(), 'ports.json');
  writeFileSync(file, content);
  expect((await choosePorts(file, ['kafka'])).kafka).toBeGreaterThan(1024);
});
