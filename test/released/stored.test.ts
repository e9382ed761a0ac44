import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Api, taskAt } from '../support/api.js';
import { startDev } from '../support/dev.js';
import { temporaryFolder } from '../support/folders.js';
import { bringToEnd, configOf, laterHandlers } from './stored-cases.js';

const stored = 'test/released/stored';

test.each(readdirSync(stored))('the data folder %s opens whole, and its cases end as they did then', async (file) => {
  const folder = temporaryFolder({ 'caseline.config.js': configOf(laterHandlers) });
  execFileSync('tar', ['-xf', '-', '-C', folder], { input: brotliDecompressSync(readFileSync(join(stored, file))) });
  const { ids, histories, key, endings } = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));

  const { api } = await startDev(folder, { CASELINE_DATA_DIR: join(folder, 'data') });

  for (const [type, steps] of Object.entries(histories)) {
    expect((await api.steps(ids[type])).slice(0, steps.length), type).toMatchObject(steps);
  }
  const review = taskAt(await api.get(`/v1/cases/${ids.started}`), 'review');
  expect(await api.get(`/v1/tasks/${review.id}`)).toMatchObject({ draft: { remark: 'Half done' } });
  expect(await new Api(api.url, key).get('/v1/me')).toMatchObject({ user: 'clerk' });
  expect(await bringToEnd(api, ids)).toEqual(endings);
  expect(Object.values(endings).filter(({ status }) => status !== 'completed')).toEqual([]);
});
