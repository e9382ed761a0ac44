import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';

test('an argument that a flag has taken for one of its names is asked for first', async () => {
  expect(await runCli(['key', 'create', '--roles', 'operator', 'bob'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('Arguments go before --groups or --roles.'),
  });
  expect((await runCli(['key', 'create', '--help'])).output).toContain('Usage: caseline key create <user> [options]');
});
