import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { clientTypes } from '../../scripts/client-types.js';
import { startEmbedded } from '../support/embedded.js';

const file = 'sdk/client/operations.generated.ts';

test('the client has the operations and types of the OpenAPI document; "npm run generate" renews them', async () => {
  const { api, stop } = await startEmbedded();
  onTestFinished(stop);
  const input = clientTypes(await api.get('/openapi.json'));
  const formatted = execFileSync('node_modules/.bin/biome', ['format', `--stdin-file-path=${file}`], { input });
  await expect(`${formatted}`).toMatchFileSnapshot(`../../${file}`);
});
