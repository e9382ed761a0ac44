import { expect, test } from 'vitest';
import { ASYNC_BEFORE, model, retryCycle } from '../engine/model-builder.js';
import { taskPath, waiting } from '../support/api.js';
import { asking, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { gate, until } from '../support/until.js';

const inline = { ...asking, 'caseline:inline': 'true' };
const once = retryCycle('R1/PT0S');

const variants = [
  ['inline tasks', inline, ['first', 'second', 'third']],
  ['a save point before each inline task', { ...inline, ...ASYNC_BEFORE }, ['third']],
  ['queued tasks', asking, ['third']],
];

describeOnStack('a form, then three service tasks, of which the third fails until it is mended', () => {
  const shared = sharedNamespace({}, testProject, 'api,processor');

  test.each(variants)('with %s', async (_, attributes, rerun) => {
    // Given
    const { ns, api, board } = shared;
    const worker = await serveForTest(ns, 'worker');
    const claim = model('claim').userTask('form');
    for (const id of ['first', 'second', 'third']) claim.serviceTask(id, attributes, once);
    await api.deploy(claim.end());
    const takeCalls = () => board.calls.splice(0).map(({ elementId }) => elementId);
    const thirdDoes = (act) => {
      board.handler = ({ elementId }) => (elementId === 'third' ? act() : { [elementId]: 'done' });
    };

    // When it fails, the form is kept, and so is what lies before the last save point
    thirdDoes(() => Promise.reject(new Error('The archive is down.')));
    const started = await api.run('claim');
    await api.post(taskPath(started, 'form', 'start'));
    const stuck = await api.complete(started, 'form', { form: 'kept' });

    expect(takeCalls()).toEqual(['first', 'second', 'third']);
    expect(stuck.incidents).toMatchObject([{ elementId: 'third', message: 'The archive is down.' }]);
    expect(stuck.dossier).toEqual({ form: 'kept', ...(rerun.length === 1 && { first: 'done', second: 'done' }) });

    // When it is retried, and the worker is killed inside the third
    thirdDoes(() => gate().opened);
    await api.post(`/v1/incidents/${stuck.incidents[0].id}/retry`);
    await until(() => board.calls.some(({ elementId }) => elementId === 'third'));
    await worker.stop('SIGKILL');
    expect(takeCalls()).toEqual(rerun);

    // When it is mended, and another worker takes over
    thirdDoes(() => ({ third: 'done' }));
    await serveForTest(ns, 'worker');
    const { status, dossier } = await api.get(`/v1/cases/${stuck.id}`, waiting);

    expect(takeCalls()).toEqual(rerun);
    expect([status, dossier]).toEqual(['completed', { form: 'kept', first: 'done', second: 'done', third: 'done' }]);
  });
});
