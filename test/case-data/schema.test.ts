import { describe, expect, test } from 'vitest';
import { TimeBudget } from '../../engine/expressions/time-budget.js';
import { ASYNC_AFTER, extensions, ioMapping, model } from '../engine/model-builder.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { filesOf } from '../support/manual.js';
import { checked, kitFor, readSchema, schema } from './models.js';

const draft7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const withField = (a: object, more = {}) => ({ properties: { a }, ...more });

async function violations(json: unknown, dossier: object, limitMs = 10_000) {
  const { models, errors } = await readSchema(json);
  expect(errors).toEqual([]);
  const misfit = models[0].dossierSchema.judge(dossier, new TimeBudget(limitMs));
  return misfit?.violations.map(({ path, message }) => `${path} ${message}`) ?? [];
}

describe('a schema', () => {
  test.each([
    [
      schema,
      { lines: [{ cents: 1 }, { cents: 'secret' }], 'a/b': 'secret' },
      ['/amount is required', '/a~1b is not allowed', '/lines/1/cents must be integer'],
    ],
    [withField({ enum: ['x', 1] }), { a: 'secret' }, ['/a must be "x" or 1']],
    [withField({ prefixItems: [{ type: 'string' }] }), { a: [1] }, ['/a/0 must be string']],
    [withField({ items: [{ type: 'string' }] }, draft7), { a: [1] }, ['/a/0 must be string']],
    [
      withField({ type: 'null' }, { $schema: 'https://json-schema.org/draft-07/schema' }),
      { a: 1 },
      ['/a must be null'],
    ],
    [
      withField({ $ref: '#/$defs/n' }, { $id: 'https://schemas.invalid/claim', $defs: { n: { maximum: 1 } } }),
      { a: 2 },
      ['/a must be <= 1'],
    ],
    [withField({ format: 'date' }), { a: '2026-02-30' }, ['/a must match format "date"']],
    [withField({ pattern: '^\\d\\-\\d$' }), { a: '1-x' }, ['/a must match pattern "^\\d\\-\\d$"']],
    [withField({ pattern: '^\\p{L}+$' }), { a: 'Zoë' }, []],
    [withField({ multipleOf: 0.01 }), { a: 1234567.89 }, []],
    [withField({ multipleOf: 0.01 }), { a: 19.995 }, ['/a must be multiple of 0.01']],
    [withField({ multipleOf: 0.01 }), { a: 4_567_890_123.11 }, []],
    [withField({ multipleOf: 0.01 }), { a: 4_567_890_123.115 }, ['/a must be multiple of 0.01']],
    [withField({ const: { b: 'NOT' } }), { a: { valueOf: 1 } }, ['/a must be {"b":"NOT"}']],
    [withField({ enum: [{ b: 1 }] }, draft7), { a: { toString: 1 } }, ['/a must be {"b":1}']],
    [withField({ uniqueItems: true }), { a: [{ valueOf: 1 }, { valueOf: 2 }, 1, '1'] }, []],
    [
      withField({ uniqueItems: true }),
      {
        a: [
          { b: 1, c: 2 },
          { c: 2, b: 1 },
        ],
      },
      ['/a must not have an item twice'],
    ],
    [{ required: ['constructor'] }, {}, ['/constructor is required']],
    [{ $async: true, required: ['a'] }, {}, ['/a is required']],
  ])('%j judges %j', async (json, dossier, expected) => {
    expect(await violations(json, dossier)).toEqual(expected);
  });

  test('changes nothing, and lists only so many violations', async () => {
    const dossier = { a: Array(1000).fill('1') };

    expect(
      await violations({ properties: { a: { items: { type: 'number' } }, b: { default: 1 } } }, dossier),
    ).toHaveLength(20);
    expect(dossier).toEqual({ a: Array(1000).fill('1') });
  });

  test('with a pattern that runs away is stopped', async () => {
    expect(await violations(withField({ pattern: '^(a+)+$' }), { a: `${'a'.repeat(64)}!` }, 50)).toEqual([
      ' could not be checked within 50 ms',
    ]);
  });

  test('tells the items of a long list apart within its time', async () => {
    const a = Array.from({ length: 40_000 }, (_, b) => ({ b }));

    expect(await violations(withField({ uniqueItems: true }), { a })).toEqual([]);
  });

  test('with a $ref that circles only for some data refuses that data', async () => {
    const circling = withField({ $ref: '#/$defs/b' }, { $defs: { b: { allOf: [{ $ref: '#/$defs/b' }] } } });

    expect(await violations(circling, { a: 1 })).toEqual([' could not be checked because the stack overflowed']);
  });

  test('is the same text however it was saved', async () => {
    const text = JSON.stringify({ title: 'Dépenses' }, null, 2);
    const onWindows = `\ufeff${text.replaceAll('\n', '\r\n')}`;

    for (const bytes of [Buffer.from(onWindows), Buffer.from(onWindows, 'utf16le')])
      expect([...(await readSchema(bytes)).models[0].resources.values()]).toEqual([text]);
  });

  test.each([
    ['{\n"type": "object",\n}', /not JSON.* line 3/],
    ['', /not JSON/],
    ['[]', /no JSON object/],
    [Buffer.from('{"title": "é"}', 'latin1'), /not text in UTF-8/],
    [{ type: 'array' }, /admits no object/],
    [withField({ type: 'text' }), /\/properties\/a\/type must be/],
    [withField({ pattern: '(' }), /regular expression/],
    [withField({ $ref: 'address.json' }), /"address.json" leads to nothing in the file/],
    [withField({ $ref: 'https://schemas.invalid/a.json' }), /leads to nothing in the file/],
    [{ $ref: '#' }, /circle/],
    [{ $schema: 'http://json-schema.org/draft-04/schema#' }, /neither draft 2020-12 nor draft-07/],
  ])('%j is refused', async (content, message) => {
    expect(await readSchema(content)).toMatchObject({
      models: [],
      errors: [{ elementId: 'claim', message: expect.stringMatching(message) }],
    });
  });

  test('warns of what checks nothing', async () => {
    const { errors, warnings } = await readSchema({ requierd: ['a'], 'x-order': 1, ...withField({ format: 'iban' }) });

    expect(errors).toEqual([]);
    expect(warnings.map(({ message }) => /(\w+ ".*")/.exec(message)[1])).toEqual([
      'keyword "requierd"',
      'format "iban"',
    ]);
  });

  test.each(['https://schemas.invalid/a.json', '/a.json', 'a.yaml'])('cannot be named %s', async (name) => {
    expect(await model('claim', { 'caseline:dossierSchema': name }).end().findings()).toEqual([
      'claim: INVALID_SETTING',
    ]);
  });
});

describe('in a case', () => {
  const incidentAt = (elementId: string) => [{ elementId, code: 'DOSSIER_INVALID' }];

  test('a start, a hand-in and an edit that break it are refused', async () => {
    const project = await kitFor(checked('claim').userTask('review').end());
    await expect(project.start('claim', {})).rejects.toThrow('/amount is required');
    const claim = await project.start('claim', { amount: 1 });

    await expect(claim.complete('review', { amount: -1 })).rejects.toThrow('/amount must be >= 0');
    await expect(claim.set({}, ['amount'])).rejects.toThrow('/amount is required');

    expect([claim.open, claim.dossier]).toEqual([['review'], { amount: 1 }]);
  });

  test('it is judged at save points only', async () => {
    const passing = (attributes = {}) =>
      checked('claim').expression('spoil', 'x', 'amount', attributes).expression('mend', '${2}', 'amount').end();

    expect((await (await kitFor(passing())).start('claim', { amount: 1 })).status).toBe('completed');
    const stuck = await (await kitFor(passing(ASYNC_AFTER))).start('claim', { amount: 1 });
    expect([stuck.incidents, stuck.dossier]).toMatchObject([incidentAt('spoil'), { amount: 1 }]);
  });

  test("a scope's own variables are not judged, and what a mapping takes from them is", async () => {
    const mapped = extensions(ioMapping({}, { amount: '=total' }));
    const claim = await (await kitFor(checked('claim').userTask('review', {}, mapped).end())).start('claim', {
      amount: 1,
    });

    await claim.complete('review', { total: '12' });
    expect(claim.incidents).toMatchObject(incidentAt('review'));

    (await claim.retry({ amount: 12 })).expect({ status: 'completed', dossier: { amount: 12 } });
  });

  test('corrections add up, steer what follows, and hold for one stretch', async () => {
    const builder = checked('claim').expression('spoil', 'x', 'amount').expression('stray', 'x', 'scratch');
    builder.exclusive('large').when('=amount = 7').userTask('review').expression('next', '${8}', 'amount').end();
    builder.from('large').when('=not(amount instance of number)').end('small');
    const claim = await (await kitFor(builder)).start('claim', { amount: 1 });

    expect(claim.incidents).toMatchObject([{ code: 'CONDITION_FAILED' }]);
    expect((await claim.retry({ amount: 7 })).incidents).toMatchObject(incidentAt('stray'));
    await claim.retry({}, ['scratch']);

    expect([claim.open, claim.dossier]).toEqual([['review'], { amount: 7 }]);
    expect((await claim.complete('review')).dossier).toEqual({ amount: 8 });
  });

  test('a field that a correction adds is heard by conditional events', async () => {
    const builder = checked('claim').userTask('review').expression('stray', 'x', 'scratch').userTask('pay');
    builder.boundary('hurry', 'pay', { condition: '${urgent}' }).userTask('call');
    const claim = await (await kitFor(builder)).start('claim', { amount: 1 });
    await claim.complete('review');

    (await claim.retry({ urgent: true }, ['scratch'])).expect({ open: ['call'], incidents: [] });
  });

  test("a handler's result is kept, and a retry does not call the handler again", async () => {
    let calls = 0;
    const tasks = { pay: () => ({ amount: 'x', note: `receipt ${++calls}` }) };
    const claim = await (await kitFor(checked('claim').serviceTask('pay').end(), { tasks })).start('claim', {
      amount: 1,
    });
    expect((await claim.retry()).incidents).toMatchObject(incidentAt('pay'));

    (await claim.retry({ amount: 2 })).expect({ status: 'completed', dossier: { amount: 2, note: 'receipt 1' } });
  });
});

describe('on the command line', () => {
  test('check finds the file beside the model, and names one that is missing', async () => {
    const naming = (id: string, file: string) => model(id, { 'caseline:dossierSchema': file }).end().xml();
    const folder = temporaryFolder({
      'models/a.bpmn': naming('a', '../schemas/a.json'),
      'models/b.bpmn': naming('b', 'b.json'),
      'schemas/a.json': '{}',
    });

    const { stdout } = await runCli(['check', '--json', folder, `${folder}/schemas/a.json`]);

    const verdicts = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(verdicts).toMatchObject([{ ok: true }, { errors: [{ elementId: 'b', code: 'RESOURCE_MISSING' }] }]);
  });

  test("test runs a scenario on the manual's model, and takes its schema for none", async () => {
    const metadata = { title: 'Expenses of ana', labels: { amount: '19.99' }, links: [] };
    const steps = [{ start: 'expense', dossier: { employee: 'ana', amount: 19.99 }, expect: { metadata } }];
    const folder = temporaryFolder({
      ...filesOf('docs/reference/cases.md'),
      'started.json': JSON.stringify({ models: ['expense.bpmn'], steps }),
    });

    expect(await runCli(['test', folder])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 scenario, 0 failed'),
    });
  });
});
