import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extensions, inputOutput, ioMapping, model, multiInstance, tag } from '../engine/model-builder.js';
import { runCli } from '../support/cli.js';
import { expectOnlyCrossedToFail, linkedProject } from '../support/linked-project.js';

const schema = {
  required: ['amount', 'parts'],
  properties: {
    amount: { type: 'number', description: 'Ends with */ and so on' },
    verdict: { enum: ['paid', 'refused'] },
    score: { type: 'integer' },
    receipt: { type: 'string' },
    holder: { $ref: '#/$defs/person' },
    parts: { type: 'array', items: { required: ['price'], properties: { price: { type: 'number' } } } },
  },
  $defs: { person: { properties: { name: { type: 'string' }, mail: { type: 'string' } } } },
};

const booking = extensions(
  tag('zeebe:taskDefinition', { type: 'book' }),
  ioMapping({ 'line.sum': '=amount', 'line.to.name': '=holder.name' }, { receipt: '=bookingId' }),
);

const files = {
  'tsconfig.json': readFileSync('template/tsconfig.json', 'utf8'),
  'caseline.config.ts': `export default { models: ['models'] };`,
  'models/claim.schema.json': JSON.stringify(schema),
  'models/claim.bpmn': model('claim', { 'caseline:dossierSchema': 'claim.schema.json' })
    .userTask('review')
    .serviceTask('price', {}, multiInstance({ 'camunda:collection': 'parts', 'camunda:elementVariable': 'part' }))
    .serviceTask(
      'write',
      {},
      inputOutput({ to: '${holder.mail}', subject: 'Your claim', text: 'It is ${verdict}', amount: '${amount * 2}' }),
    )
    .expression('rate', '${rating.of(amount)}', 'score')
    .element('serviceTask', 'book', {}, booking)
    .serviceTask('notify', { 'camunda:topic': 'notify-${verdict}' })
    .receiveTask('funded')
    .call('settle', 'payment')
    .end()
    .boundary('no-funds', 'settle', { error: 'NO_FUNDS' })
    .end('unpaid')
    .xml(),
  'models/payment.bpmn': model('payment').serviceTask('pay').end().xml(),
};

/** Each line that ends with a cross must fail to compile, and no other. */
const uses = `
import { BpmnError, type DossierOf, defineConfig, defineInboundBinding, type ResultOf, type TaskOf, withCallback } from 'caseline';
import { createClient } from 'caseline/client';
import { testProject } from 'caseline/testing';

declare module 'caseline' { interface Register { formerTasks: 'appraise' } }

const write = ({ dossier }: TaskOf<'write'>): ResultOf<'write'> => ({ receipt: dossier.to ?? dossier.subject });
const config = defineConfig({
  models: ['models'],
  functions: { clerks: { pick: (region: string) => region }, twice: (value: number) => 2 * value },
  tasks: {
    write,
    price: ({ dossier }) => ({ amount: dossier.part.price + dossier.loopCounter, verdict: 'paid' }),
    'rating.of': { pool: 'backend', handler: async ({ dossier }) => Math.round(dossier.amount) },
    book: () => withCallback({ bookingId: 'B-1' }, async () => {}),
    pay({ dossier }) { if (dossier.anything) throw new BpmnError('NO_FUNDS'); return { whatever: [1] }; },
    'notify-paid': ({ dossier }) => ({ sent: dossier.verdict }),
    appraise: () => {},
  },
  inbound: { bank: defineInboundBinding<{ sum: number }>({ topic: 'bank', name: 'funded', payload: ({ value }) => ({ amount: value.sum }) }) },
  rights: { claim: {} },
  example: { type: 'claim', dossier: { amount: 1, parts: [] } },
});
interface Quote { total: number; note?: string }
declare const quote: Quote;
declare const parts: readonly { price: number }[];
defineConfig({ tasks: { pay: async () => quote, price: () => ({ parts }) } });
defineConfig({ tasks: { pay: () => ({ quote, more: { note: quote.note } }) } });
defineConfig({ tasks: { write: ({ dossier }) => ({ receipt: dossier.text }) } });
defineConfig({ tasks: { book: ({ dossier }) => ({ amount: dossier.line.sum, bookingId: dossier.line.to.name ?? '' }) } });
defineConfig({ tasks: { book: ({ dossier }) => ({ amount: dossier.line.summ }) } }); // ✗
defineConfig({ tasks: { book: ({ dossier }) => ({ bookingId: dossier.line.to.name }) } }); // ✗
defineConfig({ tasks: { price: () => ({ parts: [{ price: 1, prise: 1 }] }) } }); // ✗
defineConfig({ tasks: { prise: () => {} } }); // ✗
defineConfig({ tasks: { 'notfy-paid': () => {} } }); // ✗
defineConfig({ modles: [] }); // ✗
defineConfig({ tasks: { price: ({ dossier }) => ({ amount: dossier.amuont }) } }); // ✗
defineConfig({ tasks: { price: ({ dossier }) => ({ amount: dossier.part.prise }) } }); // ✗
defineConfig({ tasks: { price: () => ({ amount: 1, reciept: 'R' }) } }); // ✗
defineConfig({ tasks: { price: { handler: async () => ({ holder: { name: 'A', mial: 'B' } }) } } }); // ✗
defineConfig({ tasks: { price: () => ({ verdict: 'payed' }) } }); // ✗
defineConfig({ tasks: { write: ({ dossier }) => ({ receipt: dossier.to.trim() }) } }); // ✗
defineConfig({ tasks: { write: ({ dossier }) => ({ score: dossier.amount }) } }); // ✗
defineConfig({ tasks: { 'rating.of': () => 'high' } }); // ✗
defineConfig({ tasks: { book: () => ({ bookingId: 7 }) } }); // ✗
defineConfig({ outbound: { price: { topic: 't', value: ({ dossier }) => dossier.amuont } } }); // ✗
defineConfig({ outbound: { price: { topic: 't', value: () => 1, reply: { topic: 'r', result: () => ({ score: 1, scroe: 1 }) } } } }); // ✗
defineConfig({ inbound: { bank: { topic: 'bank', name: 'fundet' } } }); // ✗
defineConfig({ inbound: { bank: { topic: 'bank', name: () => 'fundet' } } }); // ✗
defineConfig({ rights: { cliam: {} } }); // ✗
new BpmnError('NO_FUND'); // ✗
const claim: DossierOf<'claim'> = { amount: 1 }; // ✗

const client = createClient({ url: '', token: '' });
const started = await client.startCase({ type: 'claim', dossier: claim }, { wait: 5 });
started.dossier.amount.toFixed();
const found = await client.getCase({ id: started.id });
if (found.type === 'claim') found.dossier.amount.toFixed();
await client.startCase({ type: 'payment', dossier: { quote } });
await client.sendMessage({ name: 'funded', payload: { parts } });
client.startCase({ type: 'claim', dossier: { ...claim, scroe: 1 } }, { wait: 5 }); // ✗
await client.sendMessage({ name: 'funded', correlationKey: 'K', payload: { score: 1 } });
for await (const each of client.listCases({ type: 'claim' })) each.id;
client.startCase({ type: 'cliam' }); // ✗
client.startCase({ type: 'claim', dossier: { ...claim, scroe: 1 } }); // ✗
client.sendMessage({ name: 'fundet' }); // ✗
client.sendMessage({ name: 'funded', payload: { score: 1, scroe: 1 } }); // ✗
started.dossier.amuont; // ✗

const project = await testProject({ ...config, tasks: { ...config.tasks, write: undefined } });
const subject = await project.start('claim', claim, { tasks: { price: ({ dossier }) => ({ amount: dossier.part.price }) } });
await subject.complete('review', { verdict: 'paid' });
await subject.throwError('pay', 'NO_FUNDS');
await subject.message('funded', { score: subject.dossier.amount });
subject.expect({ open: ['pay'], passed: { review: 1 }, dossier: { score: 1, receipt: null } });
subject.expect({ dossier: { scroe: 1 } }); // ✗
await project.start('payment', { quote });
await subject.complete('pay', quote);
await subject.message('funded', { parts });
await subject.set({ parts });
project.start('cliam'); // ✗
project.start('claim', { amuont: 1 }); // ✗
project.start('claim', claim, { tasks: { prise: () => {} } }); // ✗
project.start('claim', claim, { tasks: { price: () => ({ amuont: 1 }) } }); // ✗
subject.complete('reviwe'); // ✗
subject.complete('review', { verdict: 'paid', scroe: 1 }); // ✗
subject.throwError('price', 'NO_FUNDS'); // ✗
subject.message('fundet'); // ✗
subject.set({ scroe: 1 }); // ✗
subject.expect({ open: ['reviwe'] }); // ✗
subject.expect({ passed: { review: 1, reviwe: 1 } }); // ✗
`;

test('with generated types, each misspelt name or field fails to compile, and nothing else does', async () => {
  const folder = linkedProject({ ...files, 'uses.ts': uses });

  const output = await expectOnlyCrossedToFail(folder);

  expect(output).toContain('NoSuchName<"reciept">');
});

test('--check tells a missing, edited or stale file from one with other line ends, and writes nothing', async () => {
  const folder = linkedProject(files);
  const file = join(folder, 'caseline.generated.ts');
  const check = async () => (await runCli(['types', '--check', '--project', folder])).code;

  expect([await check(), existsSync(file)]).toEqual([1, false]);
  await runCli(['types', '--project', folder]);
  const generated = readFileSync(file, 'utf8');
  writeFileSync(file, generated.replaceAll('\n', '\r\n'));
  expect(await check()).toBe(0);
  appendFileSync(file, '// mine');
  expect(await check()).toBe(1);
  writeFileSync(file, generated);
  writeFileSync(join(folder, 'models/payment.bpmn'), model('payment').serviceTask('transfer').end().xml());
  expect(await runCli(['types', '--check', '--project', folder])).toMatchObject({
    code: 1,
    output: expect.stringContaining('Run "caseline types"'),
  });
});
