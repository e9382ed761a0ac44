import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { ExpressionError } from '../../engine/expressions/expression.js';
import { compileJuel } from '../../engine/expressions/juel/compile.js';
import { TimeBudget } from '../../engine/expressions/time-budget.js';
import { decodeXml, type Json, type Model, readModels, UnreadableFile, type Variables } from '../../engine/index.js';
import { ownValue } from '../../engine/json-values.js';
import { parseFixedMs } from '../../engine/time/duration.js';
import { CONTEXT, TestCase } from './test-case.js';

/** Other people's models and recordings of Camunda 7. They are kept outside the repository. */
const CORPUS = process.env.CORPUS_DIR ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

interface WalkStep {
  start?: string;
  complete?: string;
  throwError?: string;
  code?: string;
  message?: string;
  payload?: Variables;
  advance?: string;
  set?: Variables;
  dossier?: Variables;
  expect?: { open?: string[]; status?: string; dossier?: Variables; passed?: Record<string, number> };
}

const filesIn = (folder: string, pattern: RegExp): string[] =>
  readdirSync(join(CORPUS, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => join(CORPUS, folder, file));

const readFile = async (file: string) => readModels(decodeXml(readFileSync(file)));

interface Walk {
  models: string[];
  now: string;
  steps: WalkStep[];
}

function replay(file: string, model: Model, { now, steps }: Walk): void {
  const subject = new TestCase(model, steps[0]?.dossier, { ...CONTEXT, now: Date.parse(now) });
  let continued = 0;
  function runDeferred(): void {
    for (let next = subject.eventsOf('Deferred')[continued]; next; next = subject.eventsOf('Deferred')[++continued]) {
      subject.send({ type: 'Continue', tokenId: next.tokenId });
    }
  }

  // A model that loads has no signal events, so a signal passes it by.
  for (const {
    complete,
    throwError,
    code = '',
    message,
    payload,
    advance,
    set,
    dossier,
    expect: expected = {},
  } of steps) {
    if (complete) subject.complete(complete, dossier);
    if (throwError) subject.throwError(throwError, code, dossier);
    if (message) subject.deliver(message, payload);
    if (set) subject.editDossier(set);
    runDeferred();
    // Also without `advance`, since a timer may be due as soon as it is set.
    subject.advance(parseFixedMs(advance ?? 'PT0S') ?? Number.NaN, runDeferred);
    const { open, passed = {}, ...state } = expected;
    expect(subject.failures, file).toEqual([]);
    expect(subject.state, file).toMatchObject(state);
    if (open) expect(subject.open.toSorted(), file).toEqual(open.toSorted());
    for (const [id, times] of Object.entries(passed)) {
      expect(
        subject.passed.filter((passedId) => passedId === id),
        `${file}: ${id}`,
      ).toHaveLength(times);
    }
  }
}

describe.skipIf(!existsSync(CORPUS))('the corpus', () => {
  test('walks through models that are accepted go as they did on Camunda 7', async () => {
    let replayed = 0;
    for (const file of filesIn('traces', /\.json$/)) {
      const walk: Walk = JSON.parse(readFileSync(file, 'utf8'));
      const files = await Promise.all(walk.models.map((name) => readFile(join(dirname(file), name))));
      const model = files.flatMap(({ models }) => models).find(({ id }) => id === walk.steps[0]?.start);
      if (!model) continue;
      replay(file, model, walk);
      replayed++;
    }
    expect(replayed).toBeGreaterThanOrEqual(177);
  });

  test('JUEL without calls gives what it gave on Camunda 7', () => {
    const lines = readFileSync(join(CORPUS, 'traces/juel.jsonl'), 'utf8').trim().split('\n');
    const samples: { expression: string; variables?: Variables; value?: Json; error?: true }[] = lines.map((line) =>
      JSON.parse(line),
    );
    const applicable = samples.filter(({ expression }) => !/\w\(|execution/.test(expression));
    expect(applicable.length).toBeGreaterThanOrEqual(500);
    for (const { expression, variables = {}, value, error } of applicable) {
      const evaluate = () =>
        compileJuel(expression)({
          now: 0,
          budget: new TimeBudget(1000),
          variable: (name) => ownValue(variables, name),
        });
      if (error) expect.soft(evaluate, expression).toThrow(ExpressionError);
      else expect.soft(evaluate(), expression).toEqual(value === 0 ? 0 : value);
    }
  });

  test('every file from other tools gives a model or a cause', async () => {
    for (const file of filesIn('interchange', /\.bpmn$/)) {
      try {
        // Most are not marked executable, which would end the reading early.
        const xml = decodeXml(readFileSync(file)).replaceAll('isExecutable="false"', 'isExecutable="true"');
        const { models, errors } = await readModels(xml);
        expect(models.length > 0, file).toBe(errors.length === 0);
        for (const model of models) expect(new TestCase(model).events, file).not.toEqual([]);
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
      }
    }
  });
});
