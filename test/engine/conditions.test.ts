import { expect, test } from 'vitest';
import { readModels, type Variables } from '../../engine/index.js';
import { model } from './model-builder.js';
import { start } from './test-case.js';

const DOSSIER: Variables = {
  amount: 900,
  flag: 'true',
  count: 2,
  secret: 'hunter2',
  items: [{ price: 3 }, { price: 8 }],
  applicant: { name: 'Zoë' },
  'floor area': 40,
};

const guarded = (condition: string) => model().exclusive('gate').via('guarded').when(condition).end();

test.each([
  '= amount > 100 and applicant.name = "Zoë"',
  '= floor area = 40',
  '= missing = null',
  '= count = 2',
  '= count(items) = 2',
  '= some item in items satisfies item.price > 5',
  '= sum(items[price > 5].price) = 8',
  '= amount in [1..1000] // a comment',
  '= now() = date and time("2026-01-05T09:00:00Z") and today() = date("2026-01-05")',
  '= constructor = null and applicant.constructor = null and applicant.__proto__ = null',
  '${amount gt 100 and applicant.name eq "Zoë"}',
  '#{flag == true}',
  '${items[1]["price"] % 5 == 3 ? not empty items : false}',
  '${applicant.constructor == null && applicant.__proto__ == null}',
])('%s holds', async (condition) => {
  const claim = await start(guarded(condition), DOSSIER);

  expect(claim.failures).toEqual([]);
  expect(claim.state.status).toBe('completed');
});

test.each([
  ['${missing}', 'the variable "missing" is not set'],
  ['${toString}', 'the variable "toString" is not set'],
  ['${secret}', 'it gave a string'],
  ['${secret > 1}', 'a string that cannot be read as a whole number'],
  ['${items.length > 1}', 'cannot be read'],
  ['${amount % 0 == 1}', 'divided by zero'],
  ['= missing', 'it gave null'],
  ['= secret + 1', 'it gave null'],
])('%s fails, and gives away no value', async (condition, cause) => {
  const claim = await start(guarded(condition), DOSSIER);

  expect(claim.failures).toMatchObject([{ failure: { code: 'CONDITION_FAILED' } }]);
  expect(claim.failures[0]?.failure.message).toContain(cause);
  expect(JSON.stringify(claim.events)).not.toContain('hunter2');
});

test.each([
  ['', 'it is empty'],
  ['amount > 1', 'neither starts with'],
  ['=', 'not valid FEEL'],
  ['= amount >', 'not valid FEEL'],
  ['= 1) + (2', 'not valid FEEL'],
  ['${amount >}', 'not valid JUEL'],
  ['${amount', 'closing'],
  [`\${${'('.repeat(4000)}1${')'.repeat(4000)}}`, 'nested'],
  [`= ${'1+'.repeat(60_000)}1`, 'longer than'],
])('condition %# is refused at deployment', async (condition, cause) => {
  const { errors } = await readModels(guarded(condition).xml());

  expect(errors).toMatchObject([{ elementId: 'guarded', message: expect.stringContaining(cause) }]);
});

test('FEEL needs no "=" where the condition or the file names the language', async () => {
  const xml = guarded('amount > 1').xml();
  const language = 'https://www.omg.org/spec/DMN/20191111/FEEL/';

  for (const variant of [
    xml.replace('<conditionExpression', '$& language="feel"'),
    xml.replace('<definitions', `$& expressionLanguage="${language}"`),
  ]) {
    expect((await readModels(variant)).errors).toEqual([]);
  }
});
