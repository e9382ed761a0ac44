import { expect, test } from 'vitest';
import { testProject } from '../../sdk/testing/index.js';
import { type ModelBuilder, model } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';

const projectOf = (models: ModelBuilder[], tasks = {}) =>
  testProject({
    folder: temporaryFolder(Object.fromEntries(models.map((each) => [`${each.id}.bpmn`, each.xml()]))),
    models: ['.'],
    tasks,
  });

const timed = (id: string, duration: string) => model('order').userTask(id).boundary('late', id, { duration });

test('a case is migrated to another project, whose handlers then serve it', async () => {
  const order = await (await projectOf([timed('review', 'P2D')])).start('order');
  const next = await projectOf([timed('check', 'P9D').serviceTask('chase').end()], { chase: () => ({ chased: true }) });

  await expect(order.migrate(next)).rejects.toThrow(/cannot be migrated.\nThe case waits at "review"/);
  await order.migrate(next, { mapping: { review: 'check' }, dossier: { moved: true } });
  order.expect({ open: ['check'] });
  await order.advance('P2D');

  order.expect({ status: 'completed', dossier: { moved: true, chased: true } });
});

test('a called process is migrated by its id, and an inline task with another handler runs anew', async () => {
  const caller = model('order').call('check', 'credit').userTask('ship');
  const credit = (type: string) => model('credit').userTask('go').inlineTask('ask', { 'camunda:topic': type });
  const order = await (await projectOf([caller, credit('broken')])).start('order');
  await order.complete('go');
  await order.fail('ask');

  await order.migrate(await projectOf([credit('mended')], { mended: () => ({}) }), { process: 'credit' });

  order.expect({ open: ['ship'], incidents: [] });
});

test('a token is moved past an incident', async () => {
  const project = await projectOf([model('order').userTask('a').exclusive('gate').when('${missing.x}').userTask('b')]);
  const order = await (await project.start('order')).complete('a');

  await expect(order.move({ cancel: ['b'] })).rejects.toThrow('Nothing waits at "b"');
  await order.move({ cancel: ['gate'], start: ['b'] });

  order.expect({ open: ['b'], incidents: [] });
});
