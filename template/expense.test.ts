import { testProject } from 'caseline/testing';
import { test } from 'vitest';
import config from './caseline.config.js';

const project = await testProject({ ...config, folder: new URL('.', import.meta.url) });

test('a small expense is paid without a review', async () => {
  const expense = await project.start('expense', { purpose: 'Stamps', amount: 12 });

  expense.expect({ status: 'completed', passed: { review: 0, pay: 1 } });
});

test('a large expense waits for a manager, who can refuse it', async () => {
  const expense = await project.start('expense', { purpose: 'Train tickets', amount: 240 });
  expense.expect({ open: ['review'] });

  await expense.complete('review', { approved: false });

  expense.expect({ status: 'completed', passed: { pay: 0, refused: 1 } });
});
