import { expect, test } from 'vitest';
import { readModels } from '../../engine/index.js';
import { extensions, model, NON_INTERRUPTING } from './model-builder.js';
import { start } from './test-case.js';

test("a task takes its process's lock unless it names its own", async () => {
  const builder = model('order', { 'caseline:lock': 'none' }).userTask('a');
  const order = await start(builder.from('start').serviceTask('b', { 'caseline:lock': 'case' }));

  expect(order.tasks.map(({ spec }) => spec.lock)).toEqual(['none', undefined]);
});

test.each([
  [{}, { 'camunda:taskPriority': '-1' }, { bulk: true, priority: -1 }],
  [{}, { 'camunda:jobPriority': '-1' }, { bulk: true }],
  [{ 'camunda:taskPriority': '-1' }, {}, { bulk: true, priority: -1 }],
  [{ 'camunda:jobPriority': '0' }, { 'camunda:taskPriority': '9' }, { priority: 9 }],
  [{ 'camunda:taskPriority': '5' }, { 'camunda:taskPriority': '0' }, {}],
  [{}, { 'caseline:timeout': 'PT1.1S' }, { timeoutMs: 1100 }],
])('a process with %j and a task with %j give %j', async (process, task, expected) => {
  const order = await start(model('order', process).serviceTask('a', task));

  expect(order.tasks[0]?.spec).toStrictEqual({ kind: 'automatic', taskType: 'a', ...expected });
});

const onTask = () => model().userTask('task');

test.each([
  ['an unknown lock', model().userTask('a', { 'caseline:lock': 'off' })],
  ['a timeout of zero', model().serviceTask('a', { 'caseline:timeout': 'PT0S' })],
  ['a timeout on a user task', model().userTask('a', { 'caseline:timeout': 'PT1S' })],
  ['a marker that is no boolean', model().task('a', { 'camunda:asyncBefore': 'yes' })],
  ['a due date in words', model().userTask('a', { 'camunda:dueDate': 'tomorrow' })],
  ['broken candidates', model().userTask('a', { 'camunda:candidateUsers': 'b,${c' })],
  ['a misspelt assignment', model().userTask('a', {}, extensions('<zeebe:assignmentDefinition asignee="b"/>'))],
  ['a cycle of no length', model().catchEvent('a', { cycle: 'R/PT0S' })],
  ['a day that does not exist', model().catchEvent('a', { date: '2026-02-30' })],
  ['a duration beyond the calendar', model().catchEvent('a', { duration: 'P999999Y' })],
  ['an error on a catch event', model().catchEvent('a', { error: 'E' })],
  ['a catch event with no trigger', model().element('intermediateCatchEvent', 'a')],
  ['a message with no name', model().receiveTask('a', '')],
  ['a boundary on an event', model().boundary('a', 'start', { duration: 'PT1H' })],
  ['a flow into a boundary', onTask().to('a').boundary('a', 'task', { duration: 'PT1H' })],
  ['an error that does not interrupt', onTask().boundary('a', 'task', { error: 'E' }, NON_INTERRUPTING)],
  ['a computed error code', onTask().boundary('a', 'task', { error: '${code}' })],
  ['one message twice', onTask().boundary('b', 'task', { message: 'm' }).boundary('a', 'task', { message: 'm' })],
])('%s is refused, by the id of its element', async (_name, builder) => {
  expect((await readModels(builder.xml())).errors).toMatchObject([{ elementId: 'a' }]);
});
