import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { describeOnStack, stackSettings } from '../support/stack.js';

describeOnStack('the drill', () => {
  test('passes with a worker killed under load', async () => {
    const settings = Object.entries(stackSettings).map(([name, value]) => `${name}=${value}\n`);
    const folder = temporaryFolder({ 'stack.env': settings.join('') });
    // Other tests run beside this one, so the time to recover says nothing.
    const flags = '--cases 50 --rate 25 --faults 1 --only kill-worker --seed 1 --resume-within 120'.split(' ');

    const { stdout } = await promisify(execFile)('node_modules/.bin/jiti', ['drill/main.ts', ...flags], {
      env: {
        ...process.env,
        BORROWED_STACK: join(folder, 'stack.env'),
        CASELINE_PARTITIONS: '2',
        CASELINE_KAFKA_SESSION_TIMEOUT_MS: '3000',
        CASELINE_WORKER_LEASE_MS: '3000',
      },
    }).catch((failure) => ({ stdout: failure.stdout + failure.stderr }));

    expect(stdout).toMatch(/\nPASSED\n$/);
    expect(stdout).toMatch(/kill-worker +without it +\d+\.\d s/);
    expect(stdout).toMatch(/^ok +nothing-lost .*: [1-9]/m);
  });
});
