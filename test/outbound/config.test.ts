import { expect, test } from 'vitest';
import { unheardBindings } from '../../cli/check/unheard-bindings.js';
import { missingHandlers } from '../../cli/check/unmet-needs.js';
import { projectOf } from '../../cli/project.js';
import { projectTopology } from '../../cli/project-topology.js';
import { readSettings } from '../../cli/settings/settings.js';
import { printSetup } from '../../cli/setup/print.js';
import { openSite } from '../../cli/site.js';
import { topologyOf } from '../../schemas/topics.js';
import { testProject } from '../../sdk/testing/index.js';
import { model, readModel } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';

const ask = { topic: 'credit.requests', value: () => 1, reply: { topic: 'credit.replies' } };
const projectWith = (outbound, more = {}) => projectOf('.', 'config', { outbound, ...more });
const reading = (more) => ({ inbound: { shop: { topic: 'shop', name: 'paid', ...more } } });

test.each([
  [{ ask: { topic: 'credit' } }, {}, 'outbound.ask must have "value"'],
  [{ ask: { ...ask, topic: () => 'chosen' } }, {}, 'outbound.ask.topic must be string'],
  [{ ask: { ...ask, topic: 'a; b' } }, {}, 'must be the name of one topic'],
  [{ ask: { ...ask, reply: { topic: 'r', timeout: 5 } } }, {}, 'outbound.ask.reply may not have "timeout"'],
  [{ ask: { ...ask, subject: 's' } }, {}, 'only the encodings "avro" and "json-schema"'],
  [{ ask: { ...ask, encoding: 'avro', cloudEvent: { type: 't', mode: 'structured' } } }, {}, 'Use the mode "binary"'],
  [{ ask: { ...ask, reply: { topic: ask.topic } } }, {}, 'would take the requests of "ask" for replies'],
  [
    { ask, other: { ...ask, reply: { ...ask.reply, correlationHeader: 'cid' } } },
    {},
    'the same format and correlationHeader',
  ],
  [{ ask: { ...ask, value: async () => 1 } }, {}, 'outbound.ask.value must return at once'],
  [{}, reading({ filter: async () => true }), 'inbound.shop.filter must return at once'],
  [{}, reading({ id: async () => 1 }), 'inbound.shop.id must return at once'],
  [{}, reading({ payload: async () => ({}) }), 'inbound.shop.payload must return at once'],
  [{}, reading({ kind: 'start', ttl: 5 }), 'inbound.shop is a start, which may not have "ttl"'],
  [{}, reading({ title: 'Order' }), 'inbound.shop is a message, which may not have "title"'],
  [{ ask }, { tasks: { ask: () => {} } }, 'also has a handler'],
  [{}, { pools: ['outbound'] }, "the forwarder's"],
])('a faulty binding is refused at the start: %#', (outbound, more, cause) => {
  expect(() => projectWith(outbound, more)).toThrow(cause);
});

test("a binding cannot write to the namespace's own topics", async () => {
  const settings = readSettings({ CASELINE_NAMESPACE: 'shop' });

  await expect(openSite(settings, projectWith({ ask: { ...ask, topic: 'shop.commands' } }))).rejects.toThrow(
    "outbound.ask.topic names shop.commands, which is one of this namespace's own topics",
  );
  const topologyWith = (more) => () => projectTopology('shop', projectWith({ ask: { ...ask, ...more } }));
  expect(topologyWith({ reply: { topic: 'shop.inbound' } })).toThrow('outbound.ask.reply.topic names shop.inbound');
  expect(topologyWith({ topic: 'shop.inbound' })).not.toThrow();
});

test('a bound task type needs no handler', async () => {
  const read = await readModel(model().serviceTask('ask').serviceTask('asks').xml());

  expect(missingHandlers(read, projectWith({ ask }))).toMatchObject([
    { elementId: 'asks', message: expect.stringContaining('"ask"') },
  ]);
});

test('in the test kit a bound task stays open until the test gives its reply', async () => {
  const folder = temporaryFolder({ 'credit.bpmn': model('credit').serviceTask('ask').end().xml() });
  const credit = await (await testProject({ folder, models: ['credit.bpmn'], outbound: { ask } })).start('credit');

  expect(credit.open).toEqual(['ask']);
  expect((await credit.complete('ask', { score: 7 })).status).toBe('completed');
});

test("setup prints the rights that a binding needs, and makes none of the team's topics", () => {
  const project = projectWith({ ask });
  const print = (part) =>
    printSetup(readSettings({ CASELINE_NAMESPACE: 'shop' }), topologyOf('shop', project.pools), project, part);

  expect(print('acls')).toContain('"$CASELINE_PRINCIPAL" --operation Write --topic credit.requests');
  expect(print('acls')).toContain('Read --group shop.replies.credit.replies --topic credit.replies');
  expect(print('acls')).toContain('Read --group shop.forwarder --topic shop.outbound --topic shop.outbound.bulk');
  expect(print('topics')).not.toContain('credit');
});

test.each([
  ['paid', {}, undefined],
  ['paid', { name: 'payd' }, 'no model here has such a message. Did you mean "paid"?'],
  ['paid', { kind: 'signal' }, 'no model here has such a signal.'],
  ['paid', { kind: 'start', name: 'ordr' }, 'such a case type. Did you mean "order"?'],
  ['paid', { kind: () => 'start', name: 'order' }, undefined],
  ['paid', { name: () => 'other' }, undefined],
  ['${awaited}', { name: 'other' }, undefined],
])("an inbound binding's name is held against the models: %#", async (message, binding, warning) => {
  const read = await readModel(model('order').userTask('wait').boundary('heard', 'wait', { message }).end().xml());

  const found = unheardBindings(projectWith({}, reading(binding)), [read]).map((finding) => finding.message);

  expect(found).toEqual(warning ? [expect.stringContaining(warning)] : []);
});
