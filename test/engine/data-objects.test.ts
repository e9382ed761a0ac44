import { expect, test } from 'vitest';
import { model, multiInstance } from './model-builder.js';
import { start } from './test-case.js';

const OBJECTS = `<dataObject id="o1" name="order"/><dataObjectReference id="r1" dataObjectRef="o1"/>
  <dataObject id="o2" name="verdict"/>`;
const io = (id: string) => `<ioSpecification>
  <dataInput id="${id}-in" name="subject"/><dataOutput id="${id}-out" name="answer"/></ioSpecification>`;
const association = (side: string, source: string, target: string, more = '') =>
  `<data${side}Association><sourceRef>${source}</sourceRef><targetRef>${target}</targetRef>${more}</data${side}Association>`;
const wired = (id: string, more = '') =>
  io(id) + association('Input', 'r1', `${id}-in`, more) + association('Output', `${id}-out`, 'o2');

test.each([
  [{ answer: 'yes' }, 'yes'],
  [{}, 'open'],
])('associations copy into a task and out of it: %j leaves %j', async (result, verdict) => {
  // Given
  const claim = await start(model().raw(OBJECTS).userTask('a', {}, wired('a')), { order: 7, verdict: 'open' });
  expect(claim.seenBy('a').subject).toBe(7);
  // When
  claim.complete('a', result);
  // Then
  expect(claim.state.dossier).toEqual({ order: 7, verdict });
});

test.each([
  '<transformation>${order * 2}</transformation>',
  '<assignment><from>= order * 2</from><to>a-in</to></assignment>',
])('%s computes the input', async (computation) => {
  const claim = await start(model().raw(OBJECTS).userTask('a', {}, wired('a', computation)), { order: 7 });

  expect(claim.seenBy('a').subject).toBe(14);
});

test('a data object that is written in a subprocess ends with it', async () => {
  const draw = (inside: ReturnType<typeof model>) => inside.raw(OBJECTS).userTask('a', {}, wired('a')).userTask('b');
  const claim = await start(model().subProcess('sub', draw));

  claim.complete('a', { answer: 'yes' });

  expect([claim.seenBy('b').verdict, claim.state.dossier]).toEqual(['yes', {}]);
});

test('a call activity passes its data inputs in, and its data outputs back', async () => {
  const called = [model('child').userTask('inner')];
  const claim = await start(model().raw(OBJECTS).call('a', 'child', wired('a')), { order: 7 }, { called });

  expect(claim.seenBy('inner')).toEqual({ subject: 7 });
  claim.complete('inner', { answer: 'yes', noise: 1 });
  expect(claim.state.dossier).toEqual({ order: 7, verdict: 'yes' });
});

test('a multi-instance reads one data object and fills another', async () => {
  const loop = multiInstance(
    {},
    '<loopDataInputRef>o1</loopDataInputRef><inputDataItem name="item"/>',
    '<loopDataOutputRef>o2</loopDataOutputRef><outputDataItem name="double"/>',
  );
  const double = { 'camunda:expression': '${item * 2}', 'camunda:resultVariable': 'double' };

  const claim = await start(model().raw(OBJECTS).element('serviceTask', 'a', double, loop), { order: [1, 2] });

  expect(claim.state.dossier).toEqual({ order: [1, 2], verdict: [2, 4] });
});
