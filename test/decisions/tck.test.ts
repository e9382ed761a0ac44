import { expect, test } from 'vitest';
import { hasCorpus, inCorpus } from '../corpus/corpus.js';
import { runTck } from './tck.js';

test.runIf(hasCorpus)('every case of level 2 of the DMN TCK passes', async () => {
  const verdicts = await runTck(inCorpus('decisions/level-2'));

  expect(verdicts.length).toBeGreaterThan(100);
  expect(verdicts.filter(({ fault }) => fault)).toEqual([]);
});

test.runIf(hasCorpus)('level 3 does not fall below the figure in docs/reference/decisions.md', async () => {
  const verdicts = await runTck(inCorpus('decisions/level-3'));
  const passed = verdicts.filter(({ fault }) => !fault);
  const withValue = (all: typeof verdicts) => all.filter(({ expectsError }) => !expectsError).length;
  const faults = verdicts.flatMap(({ suite, id, fault }) => (fault ? `${suite} ${id}: ${fault.slice(0, 200)}` : []));
  if (process.env.TCK_REPORT) {
    const figures = `${passed.length} of ${verdicts.length}; ${withValue(passed)} of ${withValue(verdicts)} that expect a value`;
    console.log([...faults, figures].join('\n'));
  }

  expect(passed.length).toBeGreaterThanOrEqual(2117);
  // Half of the cases expect an error, and would pass on an engine that fails at everything.
  expect(withValue(passed)).toBeGreaterThanOrEqual(994);
});
