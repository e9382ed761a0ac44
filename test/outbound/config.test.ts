import { expect, test } from 'vitest';
import { missingHandlers } from '../../cli/check/unmet-needs.js';
import { projectOf } from '../../cli/project.js';
import { readSettings } from '../../cli/settings/settings.js';
import { printSetup } from '../../cli/setup/print.js';
import { openSite } from '../../cli/site.js';
import { topologyOf } from '../../schemas/topics.js';
import { testProject } from '../../sdk/testing/index.js';
import { model, readModel } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';

const ask = { topic: 'credit.requests', value: () => 1, reply: { topic: 'credit.replies' } };
const projectWith = (outbound, more = {}) => projectOf('.', 'config', { outbound, ...more });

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
  [{ ask }, { tasks: { ask: () => {} } }, 'also has a handler'],
  [{}, { pools: ['outbound'] }, "the forwarder's"],
])('a faulty binding is refused at the start: %#', (outbound, more, cause) => {
  expect(() => projectWith(outbound, more)).toThrow(cause);
});

test("a binding cannot write to the namespace's own topics", async () => {
  const settings = readSettings({ CASELINE_NAMESPACE: 'shop' });

  await expect(openSite(settings, projectWith({ ask: { ...ask, topic: 'shop.commands' } }))).rejects.toThrow(
    "outbound.ask names shop.commands, which is one of this namespace's own topics",
  );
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
