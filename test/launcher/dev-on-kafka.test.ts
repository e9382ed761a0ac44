import { execSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { taskAt, waiting } from '../support/api.js';
import { startDev } from '../support/dev.js';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';
import { canRunStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

test.runIf(await canRunStack('caseline dev --stack kafka'))(
  "a permit outlives kill -9 of the whole stack, and the manual's consumer reads its events from before and after",
  { timeout: 300_000 },
  async () => {
    const env = { CASELINE_DATA_DIR: temporaryFolder() };
    const first = await startDev('examples/permit', env, ['--stack', 'kafka']);
    const permit = JSON.parse(execSync(`${first.curl} --silent`, { encoding: 'utf8' }));

    await first.stop('SIGKILL');
    const { api } = await startDev('examples/permit', env, ['--stack', 'kafka']);
    await api.post(`/v1/tasks/${taskAt(permit, 'review').id}/complete`, { dossier: { approved: true } }, waiting);

    const joining = parseEnv(readFileSync(join(env.CASELINE_DATA_DIR, 'stack.env'), 'utf8'));
    const [example] = examplesOf('docs/case-events.md', 'js');
    const consumer = spawn(process.execPath, ['--input-type=module', '-e', example], { env: joining });
    onTestFinished(() => void consumer.kill('SIGKILL'));
    let output = '';
    consumer.stdout.on('data', (chunk) => {
      output += chunk;
    });
    await until(() => output.includes('CaseCompleted'));

    const { items } = await api.get(`/v1/cases/${permit.id}/history`);
    expect(output.split('\n').filter((line) => line.startsWith(permit.id))).toEqual(
      items.map(({ sequence, steps }) => `${permit.id} ${sequence} ${steps.map(({ type }) => type).join(' ')}`),
    );
  },
);
