import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../engine/index.js';
import {
  ASYNC_BEFORE,
  type Attributes,
  extensions,
  inputOutput,
  type ModelBuilder,
  model,
  multiInstance,
  NOT_EXCLUSIVE,
  tag,
  text,
} from './model-builder.js';
import { start } from './test-case.js';

const SMALL = { limits: { ...DEFAULT_LIMITS, stepsPerTransaction: 200 } };
const QUEUES = { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE };
const times = (count: number, attributes: Attributes = {}) =>
  multiInstance(attributes, text('loopCardinality', `${count}`));
const codesOf = (incidents: string[]) => [...new Set(incidents.map((incident) => incident.split(': ')[1]))];

describe('an endless loop', () => {
  test.each([
    ['through the queue', model().task('a', QUEUES).to('a')],
    ['that forks through the queue', model().task('a', QUEUES).to('a').to('a')],
    ['that forks through save points', model().task('a', ASYNC_BEFORE).to('a').to('a')],
    ['inside an instance', model().subProcess('sub', (inside) => inside.task('a', QUEUES).to('a'), {}, times(2))],
    ['around a long multi-instance', model().element('task', 'a', {}, times(300)).to('a')],
    ['around instances that queue', model().element('task', 'a', {}, times(2, QUEUES)).to('a')],
    [
      'of signals',
      model()
        .task('fork')
        .catchEvent('hear', { signal: 's' })
        .to('fork')
        .from('fork')
        .throwEvent('say', { signal: 's' }),
    ],
    [
      'of conditions',
      model()
        .userTask('a')
        .eventSubprocess('sub', { condition: '${true}' }, (inside) => inside.expression('b', '${1}', 'n'), false),
    ],
  ])('%s is stopped', async (_name, builder) => {
    const claim = await start(builder, {}, SMALL);

    claim.drainQueue();

    expect(codesOf(claim.incidents)).toEqual(['ENDLESS_LOOP']);
  });

  test('fails only its own stretch', async () => {
    const builder = model().parallel('fork').task('a', ASYNC_BEFORE).task('spin').to('spin');
    const claim = await start(builder.from('fork').task('b', ASYNC_BEFORE).userTask('review'), {}, SMALL);

    claim.drainQueue();

    expect([claim.incidents, claim.open]).toEqual([['spin: ENDLESS_LOOP'], ['review']]);
  });

  test('gets a fresh count on a retry', async () => {
    const builder = model().expression('a', '${n + 1}', 'n', QUEUES).when('${n < 25}').to('a');
    const claim = await start(builder.from('a').when('${n == 25}').end(), { n: 0 }, SMALL);
    claim.drainQueue();
    expect(claim.incidents).toEqual(['a: ENDLESS_LOOP']);

    claim.retry();
    claim.drainQueue();

    expect(claim.state).toMatchObject({ status: 'completed', dossier: { n: 25 } });
  });
});

test('endless recursion is stopped at the limit of calls', async () => {
  expect((await start(model('self').call('again', 'self'))).incidents).toEqual(['again: CALLS_TOO_DEEP']);
});

test('a call of a process that is not deployed can be retried', async () => {
  expect((await start(model().call('call', 'missing'))).incidents).toEqual(['call: PROCESS_NOT_FOUND']);
});

describe('data that grows in a loop is stopped', () => {
  const pair = '<camunda:list><camunda:value>${x}</camunda:value><camunda:value>${x}</camunda:value></camunda:list>';
  const doubling = tag('camunda:inputOutput', {}, tag('camunda:outputParameter', { name: 'x' }, pair));
  const connector = tag('camunda:connector', {}, text('camunda:connectorId', 'http') + doubling);

  test.each([
    ['a text', model().expression('a', '${x.concat(x)}', 'x')],
    ['a list', model().element('task', 'a', {}, extensions(doubling))],
    ["a connector's output", model().element('serviceTask', 'a', {}, extensions(connector))],
    [
      'a nest',
      model().element('scriptTask', 'a', {}, extensions('<zeebe:script expression="=[x]" resultVariable="x"/>')),
    ],
  ])('%s', async (_name, builder) => {
    const claim = await start(builder.to('a'), { x: 'ab' });

    claim.work();

    expect([claim.incidents, claim.state.dossier]).toEqual([['a: DATA_TOO_LARGE'], { x: 'ab' }]);
  });

  test.each([
    [
      'the dossier',
      model().element(
        'serviceTask',
        'a',
        { 'camunda:expression': "${execution.setVariable('v'.concat(loopCounter), x)}" },
        times(50),
      ),
    ],
    ['the scopes', model().userTask('a', {}, extensions(inputOutput({ copy: '${x}' })) + times(50))],
  ])('many copies in %s', async (_name, builder) => {
    const claim = await start(builder, { x: 'x'.repeat(400_000) });

    expect(codesOf(claim.incidents)).toEqual(['DATA_TOO_LARGE']);
  });
});

describe('a multi-instance', () => {
  test('of 10,001 items is refused, and one of 10,000 goes through the queue to its end', async () => {
    const builder = model().element('task', 'a', {}, multiInstance({ 'camunda:collection': 'items' }));
    const claim = await start(builder, { items: new Array(10_001).fill(0) });
    expect(claim.incidents).toEqual(['a: TOO_MANY_ITEMS']);

    claim.editDossier({ items: new Array(10_000).fill(0) });
    claim.retry();

    expect([claim.drainQueue(), claim.state.status]).toEqual([19, 'completed']);
  });

  const chain = (inside: ModelBuilder) => inside.task('a').task('b').task('c');

  test.each([
    ['save points', ASYNC_BEFORE],
    ['laps through the queue', QUEUES],
  ])('whose %s add up to many transactions is no endless loop', async (_name, markers) => {
    const claim = await start(model().subProcess('sub', chain, {}, times(150, markers)), {}, SMALL);

    claim.drainQueue();

    expect(claim.state.status).toBe('completed');
  });

  test.each([
    ['automatic tasks', model().serviceTask('a', {}, times(1500)), 100],
    ['user tasks', model().userTask('a', {}, times(1500)), 1000],
  ])('of %s keeps a window open', async (_name, builder, window) => {
    const claim = await start(builder);
    claim.drainQueue();
    expect(claim.open).toHaveLength(window);

    claim.complete('a');

    expect(claim.open).toHaveLength(window);
    expect(claim.seenBy('a')).toMatchObject({ nrOfActiveInstances: 1499, nrOfCompletedInstances: 1 });
  });

  test('reads its collection once', async () => {
    const loop = multiInstance({
      isSequential: 'true',
      'camunda:collection': 'items',
      'camunda:elementVariable': 'item',
    });
    const claim = await start(model().userTask('a', {}, loop), { items: ['x', 'y'] });

    claim.complete('a', { items: [] });

    expect(claim.seenBy('a').item).toBe('y');
  });
});

test('a fork into 1,000 tasks joins', async () => {
  const wide = model().parallel('fork').raw('<parallelGateway id="join"/>');
  for (let index = 0; index < 1000; index++) wide.from('fork').userTask(`task${index}`).to('join');
  const claim = await start(wide);
  claim.restoresState = false;

  for (const { tokenId } of claim.tasks) claim.send({ type: 'CompleteTask', tokenId, variables: {} });

  expect([claim.eventsOf('TaskCreated').length, claim.state.status]).toEqual([1000, 'completed']);
});

test('loops inside each other share one window', async () => {
  const wide = multiInstance({}, text('loopCardinality', '100'));
  const claim = await start(model().subProcess('outer', (inside) => inside.userTask('a', {}, wide), {}, wide));
  claim.drainQueue();

  expect(claim.open).toHaveLength(2500);
});
