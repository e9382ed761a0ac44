import { describe, expect, test } from 'vitest';
import type { Variables } from '../../engine/index.js';
import { type Attributes, extensions, ioMapping, model, multiInstance, readModel, tag, text } from './model-builder.js';
import { start, TestCase } from './test-case.js';

const job = (type: string) => tag('zeebe:taskDefinition', { type });
const calling = (attributes: Attributes = {}) => tag('zeebe:calledElement', { processId: 'child', ...attributes });
const listeners = (...events: string[]) =>
  tag(
    'zeebe:executionListeners',
    {},
    events.map((type) => tag('zeebe:executionListener', { eventType: type, type })).join(''),
  );
const EACH_ITEM = { inputCollection: '= items', inputElement: 'item', outputCollection: 'all', outputElement: '= out' };
const eachItem = (...parts: string[]) =>
  multiInstance({}, extensions(tag('zeebe:loopCharacteristics', EACH_ITEM)), ...parts);

describe('an ioMapping', () => {
  const mapped = (inputs: Attributes, outputs?: Attributes) =>
    model().element('serviceTask', 'a', {}, extensions(job('a'), ioMapping(inputs, outputs)));

  test('makes local variables in order, from expressions, plain text and what is missing', async () => {
    const inputs = { 'to.name': '= customer', 'to.city': 'Gent', copy: '= to.city', nothing: '= missing' };
    const order = await start(mapped(inputs), { customer: 'Ada' });

    expect(order.seenBy('a')).toEqual({
      customer: 'Ada',
      to: { name: 'Ada', city: 'Gent' },
      copy: 'Gent',
      nothing: null,
    });
    order.complete('a', { copy: 'changed', paid: true });
    expect(order.state.dossier).toEqual({ customer: 'Ada', paid: true });
  });

  test('with outputs lets only those out, and merges a nested target', async () => {
    const order = await start(mapped({}, { 'order.status': '= status' }), { order: { id: 7 } });

    order.complete('a', { status: 'paid', noise: 1 });

    expect(order.state.dossier).toEqual({ order: { id: 7, status: 'paid' } });
  });

  test("picks from a message's payload, on a catch event and on a boundary", async () => {
    const picks = (name: string) => extensions(ioMapping({}, { [name]: '= value' }));
    const builder = model().catchEvent('wait', { message: 'first' }, {}, picks('first')).userTask('a');
    const order = await start(builder.boundary('b', 'a', { message: 'second' }, {}, picks('second')));

    order.deliver('first', { value: 1 });
    order.deliver('second', { value: 2 });

    expect(order.state.dossier).toEqual({ first: 1, second: 2 });
  });

  test('picks from the payload that starts an event subprocess', async () => {
    const builder = model()
      .userTask('a')
      .eventSubprocess('sub', { message: 'm' }, (inside) => inside.userTask('b'));
    const xml = builder.xml().replace('<messageEventDefinition', `${extensions(ioMapping({}, { kept: '= kept' }))}$&`);
    const order = new TestCase(await readModel(xml));

    order.deliver('m', { kept: 1, noise: 2 });

    expect([order.seenBy('b'), order.state.dossier]).toEqual([{ kept: 1 }, { kept: 1 }]);
  });

  test('gives a thrown signal its payload', async () => {
    const builder = model().parallel('fork').catchEvent('hear', { signal: 's' }).from('fork');

    const order = await start(
      builder.throwEvent('say', { signal: 's' }, {}, extensions(ioMapping({ sent: '= 1 + 1' }))),
    );

    expect(order.state).toMatchObject({ status: 'completed', dossier: { sent: 2 } });
  });
});

describe('a multi-instance', () => {
  const items = ['x', 'y', 'z'];

  test('counts from 1, and collects its outputs in the order of the items', async () => {
    // Given
    const order = await start(model().userTask('a', {}, eachItem()), { items });
    expect(order.seenBy('a')).toEqual({ items, item: 'x', loopCounter: 1, out: null });
    // When
    const results = [{ out: 'first' }, {}, { out: 'third' }];
    for (const [index, { tokenId }] of [...order.tasks.entries()].reverse()) {
      order.send({ type: 'CompleteTask', tokenId, variables: results[index] as Variables });
    }
    // Then
    expect(order.state.dossier).toEqual({ items, all: ['first', null, 'third'] });
  });

  test('with no items gives an empty list', async () => {
    expect((await start(model().userTask('a', {}, eachItem()), { items: [] })).state.dossier.all).toEqual([]);
  });

  test("takes an instance's output from its output mapping", async () => {
    const builder = model().call('a', '', extensions(calling(), ioMapping({}, { out: '= loud' })) + eachItem());
    const script = tag('zeebe:script', { expression: '= upper case(item)', resultVariable: 'loud' });
    const child = model('child').element('scriptTask', 'shout', {}, extensions(script));

    const order = await start(builder, { items }, { called: [child] });

    expect(order.state.dossier).toEqual({ items, all: ['X', 'Y', 'Z'] });
  });

  test.each(['= out = 2', '= numberOfCompletedInstances = 2 and numberOfActiveInstances = 1', '= all[2] != null'])(
    'ends early on %s',
    async (condition) => {
      const order = await start(model().userTask('a', {}, eachItem(text('completionCondition', condition))), { items });

      order.complete('a', { out: 1 });
      order.complete('a', { out: 2 });

      expect(order.state).toMatchObject({ status: 'completed', dossier: { all: [1, 2, null] } });
    },
  );

  test('that is interrupted gives no partial output', async () => {
    const order = await start(model().userTask('a', {}, eachItem()).boundary('b', 'a', { message: 'stop' }), { items });

    order.complete('a', { out: 1 });
    order.deliver('stop');

    expect(order.state.dossier).toEqual({ items });
  });

  test('can get its items from a beforeAll listener', async () => {
    const order = await start(
      model()
        .task('a')
        .element('task', 'b', {}, extensions(listeners('beforeAll', 'start')) + eachItem()),
    );

    const calls = order.work({ beforeAll: { variables: { items: [1, 2] } } });

    expect(calls.map(({ event }) => event)).toEqual(['beforeAll', 'start', 'start']);
    expect(order.state.dossier).toEqual({ all: [null, null] });
  });
});

describe('a call activity', () => {
  const called = [model('child').serviceTask('inner')];

  test.each([
    [{}, {}, { outer: 1, input: 'in' }, { outer: 1, made: 2 }],
    [{ propagateAllParentVariables: 'false' }, {}, { input: 'in' }, { outer: 1, made: 2 }],
    [{ propagateAllChildVariables: 'false' }, {}, { outer: 1, input: 'in' }, { outer: 1 }],
    [{ propagateAllChildVariables: 'false' }, { got: '= made' }, { outer: 1, input: 'in' }, { outer: 1, got: 2 }],
  ])('with %j and the outputs %j gives %j and ends with %j', async (attributes, outputs, given, dossier) => {
    const builder = model().call('call', '', extensions(calling(attributes), ioMapping({ input: 'in' }, outputs)));
    const order = await start(builder, { outer: 1 }, { called });

    expect(order.seenBy('inner')).toEqual(given);
    order.complete('inner', { made: 2 });
    expect(order.state.dossier).toEqual(dossier);
  });

  test('that ends in an error passes on only what came with the error', async () => {
    const builder = model().call('call', '', extensions(calling())).boundary('failed', 'call', { error: 'NO' });
    const order = await start(builder, {}, { called: [model('child').serviceTask('first').serviceTask('second')] });

    order.complete('first', { draft: 1 });
    order.throwError('second', 'NO', { reason: 'late' });

    expect(order.state.dossier).toEqual({ reason: 'late' });
  });
});

describe('an execution listener', () => {
  test('at the start gives local variables, in time for the events, and at the end gives to the scope around', async () => {
    // Given
    const builder = model().userTask('a', {}, extensions(listeners('start', 'end'), ioMapping({}, { out: '= wait' })));
    const order = await start(builder.boundary('late', 'a', { duration: '= wait' }));
    // When
    order.work({ start: { variables: { wait: 'PT1H', own: 1 } } });
    expect(order.timers).toHaveLength(1);
    order.complete('a');
    const [end] = order.work({ end: { variables: { own: 2 } } });
    // Then
    expect(end?.variables).toEqual({ wait: 'PT1H', own: 1, out: 'PT1H' });
    expect(order.state.dossier).toEqual({ out: 'PT1H', own: 2 });
  });

  test("has its own retries, and its own headers over its element's", async () => {
    const headers = (...pairs: Attributes[]) =>
      tag('zeebe:taskHeaders', {}, pairs.map((pair) => tag('zeebe:header', pair)).join(''));
    const own = tag(
      'zeebe:executionListener',
      { eventType: 'start', type: 'audit', retries: '7' },
      headers({ key: 'a', value: 'own' }),
    );
    const content = extensions(
      job('a'),
      headers({ key: 'a', value: '1' }, { key: 'b', value: '2' }),
      tag('zeebe:executionListeners', {}, own),
    );

    const order = await start(model().element('serviceTask', 'a', {}, content));

    expect(order.tasks[0]?.spec).toMatchObject({
      taskType: 'audit',
      retry: { attempts: 7 },
      headers: { a: 'own', b: '2' },
    });
  });
});

test('a multi-instance is compensated as a whole', async () => {
  const loop = multiInstance({}, extensions(tag('zeebe:loopCharacteristics', { inputCollection: '= [1, 2, 3]' })));
  const saga = model().element('task', 'book', {}, loop).undoneBy('undo', 'book');

  expect((await start(saga.throwEvent('back', { compensate: null }))).open).toEqual(['undo']);
});

test("a connector's own settings draw a warning", async () => {
  const headers = extensions(
    tag('zeebe:taskHeaders', {}, tag('zeebe:header', { key: 'resultExpression', value: '= {}' })),
  );
  expect(await model().serviceTask('rest', {}, headers).findings()).toEqual(['rest: SETTING_IGNORED']);
});
