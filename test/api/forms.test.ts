import { afterAll, expect, test } from 'vitest';
import { readDeployment } from '../../sdk/model-files.js';
import { model } from '../engine/model-builder.js';
import { startEmbedded } from '../support/embedded.js';
import { temporaryFolder } from '../support/folders.js';
import { clientOf } from '../support/permit.js';
import { until } from '../support/until.js';

const { api, stop } = await startEmbedded();
afterAll(stop);
const client = clientOf(api);

const formOf = (components: object[], id = 'review') => JSON.stringify({ type: 'default', id, components });
const deploy = (builder, files = {}) =>
  client.deploy({
    files: Object.entries({ 'model.bpmn': builder.xml(), ...files }).map(([name, content]) => ({ name, content })),
  });

let count = 0;
async function taskWith(components: object[], dossier = {}) {
  const type = `form-${count++}`;
  await deploy(model(type).userTask('review', { 'camunda:formRef': 'review' }).end(), {
    'review.form': formOf(components),
  });
  return (await api.run(type, dossier)).tasks[0];
}

const violationsOf = ({ id }, dossier) =>
  client.completeTask({ id, dossier }).then(
    () => [],
    ({ code, details }) =>
      code === 'FORM_INVALID' ? details.violations.map(({ path, message }) => `${path} ${message}`) : code,
  );

const field = (type: string, more = {}) => ({ type, key: 'x', ...more });
const required = { validate: { required: true } };
const yesOrNo = { values: [{ value: true }, { value: false }] };

test.each([
  [field('textfield', required), [undefined, '', null], 'is required', 'a'],
  [field('checkbox', required), [false], 'is required', true],
  [field('radio', { ...required, ...yesOrNo }), [null], 'is required', false],
  [field('textfield'), [5, {}, false, []], 'must be text', ''],
  [field('number'), ['5', true], 'must be a number', null],
  [field('number', { validate: { min: 1 } }), [0, -1], 'must be at least 1', 1],
  [field('number', { validate: { max: '=limit * 2' } }), [21], 'must be at most 20', 20],
  [field('number', { decimalDigits: 2 }), [1.005], 'must have at most 2 decimals', 19.99],
  [field('textarea', { validate: { minLength: 3 } }), [' ab '], 'must have at least 3 characters', 'abc'],
  [field('textfield', { validate: { pattern: '^\\d+$' } }), ['1a'], 'must match ^\\d+$', '12'],
  [
    field('textfield', { validate: { validationType: 'email' } }),
    ['ann'],
    'must be an email address',
    'ann@example.org',
  ],
  [field('select', { values: [{ value: 'a' }] }), ['b'], 'must be one of the options', 'a'],
  [field('checklist', { values: [{ value: 'a' }] }), [['a', 'b'], 'a'], 'must be a list of the options', ['a']],
  [field('textfield', { readonly: '=limit > 5' }), ['mine'], 'is read-only', ''],
])('%j refuses %j: it %s', async (component, wrong, message, right) => {
  const task = await taskWith([component], { limit: 10 });
  for (const x of wrong) expect(await violationsOf(task, { x })).toEqual([`/x ${message}`]);
  expect(await violationsOf(task, { x: right })).toEqual([]);
});

test('a hidden field is not required, a value that the case has counts, and lists are judged item by item', async () => {
  const task = await taskWith(
    [
      { type: 'textfield', key: 'name', ...required },
      { type: 'textfield', key: 'reason', ...required, conditional: { hide: '=approved' } },
      {
        type: 'dynamiclist',
        path: 'order.lines',
        components: [{ type: 'number', key: 'price', ...required, conditional: { hide: '=this.isFree' } }],
      },
    ],
    { name: 'Ann' },
  );
  const order = { lines: [{ price: 1 }, { isFree: true }, {}] };

  expect(await violationsOf(task, { approved: false, order })).toEqual([
    '/reason is required',
    '/order/lines/2/price is required',
  ]);
  expect(await violationsOf(task, { approved: true })).toEqual([]);
});

test('a pattern that runs away is stopped', async () => {
  const task = await taskWith([field('textfield', { validate: { pattern: '^(a+)+$' } })]);
  expect(await violationsOf(task, { x: `${'a'.repeat(60)}!` })).toEqual([' could not be checked within 1000 ms']);
});

test('what the page allows passes: a removed row, a condition on a blank, and a field that was locked later', async () => {
  const rows = [{ sku: 'a' }, { sku: 'b' }];
  const list = { type: 'dynamiclist', components: [{ type: 'textfield', key: 'sku', readonly: true }] };
  const components = [
    { ...list, path: 'rows' },
    { ...list, path: 'fixed', readonly: true },
    { type: 'textfield', key: 'other' },
    { type: 'textfield', key: 'why', ...required, conditional: { hide: '=other = ""' } },
    { type: 'number', key: 'amount', readonly: '=confirmed' },
  ];
  const task = await taskWith(components, { rows, fixed: rows });

  expect(await violationsOf(task, { rows: [{ sku: 'c' }], fixed: [] })).toEqual([
    '/rows/0/sku is read-only',
    '/fixed is read-only',
  ]);
  expect(await violationsOf(task, { rows: [{ sku: 'b' }, { sku: '' }], amount: 5, confirmed: true })).toEqual([]);
});

test('a batch is held to the form too', async () => {
  const task = await taskWith([field('textfield', required)]);
  const { id } = await client.startBatch({ action: 'complete-tasks', ids: [task.id] });
  await until(async () => (await client.getBatch({ id })).endedAt);
  expect((await client.listBatchItems({ id })).items).toMatchObject([{ status: 'refused', code: 'FORM_INVALID' }]);
});

test("Camunda 7's form fields become a form, with their constraints", async () => {
  const fields = `<camunda:formData>
    <camunda:formField id="days" label="Days" type="long" defaultValue="3">
      <camunda:validation><camunda:constraint name="required"/><camunda:constraint name="max" config="30"/></camunda:validation>
    </camunda:formField>
    <camunda:formField id="kind" type="enum"><camunda:value id="paid" name="Paid leave"/></camunda:formField>
    <camunda:formField id="file" type="upload"/>
  </camunda:formData>`;
  const { warnings } = await deploy(model('leave').userTask('ask', {}, fields).end());
  const [task] = (await api.run('leave')).tasks;

  expect(warnings.map(({ message }) => message)).toEqual([
    'In the form field "file", the type "upload", and so the field, is left out.',
  ]);
  expect(await client.getTaskForm({ id: task.id })).toMatchObject({
    source: 'fields',
    form: {
      components: [
        { type: 'number', label: 'Days', defaultValue: 3 },
        { values: [{ value: 'paid', label: 'Paid leave' }] },
      ],
    },
  });
  expect(await violationsOf(task, { days: 31, kind: 'sick' })).toEqual([
    '/days must be at most 30',
    '/kind must be one of the options',
  ]);
});

test('a form is found by the id inside it, on disk and in a deployment, and belongs to its version', async () => {
  const builder = model('by-id').userTask('review', {}, '<zeebe:formDefinition formId="Form_1x"/>').end();
  const folder = temporaryFolder({
    'models/claim.bpmn': builder.xml(),
    'models/forms/any name.form': `\ufeff${formOf([field('number')], 'Form_1x')}`,
  });
  const files = (await readDeployment(folder, ['models'])).map(({ name, bytes }) => ({ name, content: bytes }));
  expect((await client.deploy({ files })).warnings).toEqual([]);
  const [old] = (await api.run('by-id')).tasks;

  expect((await deploy(builder, { 'other.form': formOf([field('textfield')], 'Form_1x') })).caseTypes).toMatchObject([
    { version: 2 },
  ]);

  expect(await violationsOf(old, { x: 'text' })).toEqual(['/x must be a number']);
});

test('a missing form is a warning, and a broken one an error', async () => {
  const builder = model('lacking')
    .userTask('review', { 'camunda:formKey': 'camunda-forms:deployment:review.form' })
    .end();
  expect((await deploy(builder)).warnings).toMatchObject([{ code: 'FORM_MISSING', elementId: 'review' }]);

  const broken = [
    '{',
    '[]',
    formOf([field('number'), { type: 'textfield', key: 'x.y' }]),
    formOf([{}]),
    formOf([field('textfield', { validate: { pattern: '(' } })]),
    formOf([field('number', { conditional: { hide: '=1 +' } })]),
  ];
  for (const form of broken) {
    await expect(deploy(builder, { 'forms/review.form': form }), form).rejects.toMatchObject({
      details: { errors: [{ code: 'FORM_UNUSABLE' }] },
    });
  }
});

test('a form inside the model judges the start', async () => {
  const embedded = `<extensionElements><zeebe:userTaskForm id="f">${formOf([field('textfield', required)])}</zeebe:userTaskForm></extensionElements>`;
  const definition = '<extensionElements><zeebe:formDefinition formKey="camunda-forms:bpmn:f"/></extensionElements>';
  const xml = model('applied')
    .end()
    .raw(embedded)
    .xml()
    .replace(/(<startEvent[^>]*?)\/?>(<\/startEvent>)?/, `$1>${definition}</startEvent>`);
  await deploy({ xml: () => xml });

  expect((await client.getStartForm({ type: 'applied' })).source).toBe('model');
  await expect(client.startCase({ type: 'applied' })).rejects.toMatchObject({ code: 'FORM_INVALID' });
  expect((await client.startCase({ type: 'applied', dossier: { x: 'a' } })).status).toBe('completed');
});

test("without a form, the schema makes one, whose read-only fields are the staff's", async () => {
  const schema = {
    required: ['name'],
    properties: { name: { $ref: '#/$defs/name' }, fee: { type: 'number', readOnly: true } },
    $defs: { name: { type: 'string', title: 'Name' } },
  };
  await deploy(
    model('schemed', { 'caseline:dossierSchema': 's.json' }).userTask('fill', { 'camunda:assignee': 'ann' }).end(),
    { 's.json': JSON.stringify(schema) },
  );
  const [{ id }] = (await api.run('schemed', { name: 'Ann' }, { metadata: { people: { applicant: ['ann'] } } })).tasks;
  const fieldsOf = ({ form }) =>
    form.components.map(({ label, readonly, validate }) => [label, !!validate.required, !!readonly]);

  expect(fieldsOf(await client.getStartForm({ type: 'schemed' }))).toEqual([['Name', true, false]]);
  expect(fieldsOf(await client.getTaskForm({ id }))[1]).toEqual(['fee', false, false]);
  expect(fieldsOf(await clientOf(await api.as('ann', { roles: [] })).getTaskForm({ id }))[1]).toEqual([
    'fee',
    false,
    true,
  ]);
});
