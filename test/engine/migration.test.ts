import { describe, expect, test } from 'vitest';
import { Path } from '../../engine/index.js';
import {
  ASYNC_BEFORE,
  extensions,
  inputOutput,
  listener,
  type ModelBuilder,
  model,
  multiInstance,
  NON_INTERRUPTING,
  rules,
  taskListener,
  text,
} from './model-builder.js';
import { CONTEXT, HOUR, start, type TestCase } from './test-case.js';

const to = async (subject: TestCase, builder: ModelBuilder, options = {}) =>
  subject.migrate(await builder.build(), options);

const awaited = ({ subscriptions }: TestCase) =>
  subscriptions.map(({ elementId, trigger }) =>
    trigger.kind === 'timer'
      ? `${elementId} in ${(trigger.dueAt - CONTEXT.now) / HOUR}h`
      : `${elementId} ${trigger.name}`,
  );

const timed = (task: string, timer: string, duration: string) =>
  model().userTask(task).end().boundary(timer, task, { duration }).userTask('chase');

/** Tasks side by side, each with a flow `<id>-done` into the join. */
function forked(...tasks: string[]) {
  const builder = model().parallel('fork').item().parallel('join').userTask('after');
  for (const id of tasks) builder.from('fork').userTask(id).via(`${id}-done`).to('join');
  return builder;
}

const twice = multiInstance({}, text('loopCardinality', '2'));

describe('a migration', () => {
  test('keeps a renamed task with its token, and its timer with its due time', async () => {
    const subject = await start(timed('review', 'late', 'PT2H'));
    const token = subject.tokenAt('review');
    subject.advance(HOUR);
    const mapping = { review: 'check', late: 'overdue' };
    expect(await to(subject, timed('check', 'overdue', 'PT9H'), { mapping })).toEqual([]);
    expect([subject.tokenAt('check'), awaited(subject)]).toEqual([token, ['overdue in 2h']]);
    subject.advance(HOUR);
    expect(subject.open).toEqual(['chase']);
  });

  test('subscribes to new events, ends removed ones, and does not arm a used timer again', async () => {
    const base = () => model().userTask('a').boundary('nudge', 'a', { duration: 'PT1H' }, NON_INTERRUPTING).end();
    const subject = await start(base().boundary('old', 'a', { message: 'old' }).end('e2'));
    subject.advance(2 * HOUR);
    const next = base().boundary('late', 'a', { duration: 'PT1H' }).end('e2');
    next.eventSubprocess('stop', { message: 'stop' }, (inside) => inside.userTask('tidy'));
    await to(subject, next.boundary('big', 'a', { condition: '${true}' }, NON_INTERRUPTING).userTask('look'));
    expect([awaited(subject), subject.open]).toEqual([
      ['stop-start stop', 'late in 3h'],
      ['a', 'look'],
    ]);
  });

  test('changes the events of a waiting gateway', async () => {
    const gate = (other: string) =>
      model()
        .element('eventBasedGateway', 'gate')
        .catchEvent('late', { duration: 'PT2H' })
        .from('gate')
        .catchEvent(other, { message: other });
    const subject = await start(gate('letter'));
    subject.advance(HOUR);
    await to(subject, gate('mail').userTask('read'));
    expect(awaited(subject)).toEqual(['late in 2h', 'mail mail']);
    subject.deliver('mail');
    expect([subject.open, awaited(subject)]).toEqual([['read'], []]);
  });

  test('makes afresh what is reset, and keeps the rest of that visit', async () => {
    const version = (topic: string, duration: string) =>
      model().serviceTask('pay', { 'camunda:topic': topic }).boundary('late', 'pay', { duration });
    const subject = await start(version('wrong', 'PT2H'));
    subject.advance(HOUR);
    await to(subject, version('right', 'PT5H'));
    expect(subject.tasks).toMatchObject([{ spec: { taskType: 'wrong' } }]);
    await to(subject, version('right', 'PT5H'), { reset: ['pay'] });
    expect([subject.tasks, awaited(subject)]).toMatchObject([[{ spec: { taskType: 'right' } }], ['late in 2h']]);
    await to(subject, version('right', 'PT5H'), { reset: ['late'] });
    expect(awaited(subject)).toEqual(['late in 6h']);
  });

  test('keeps a join token on its flow, by the source if the flow has a new id', async () => {
    const subject = await start(forked('a', 'b'));
    subject.complete('a');
    await to(subject, forked('x', 'b'), { mapping: { a: 'x' } });
    expect(subject.open).toEqual(['b']);
    subject.complete('b');
    expect(subject.open).toEqual(['after']);
  });

  test('fires a join that has all it needs in the new model', async () => {
    const subject = await start(forked('a', 'b', 'c'));
    subject.complete('a');
    subject.complete('b');
    await to(subject, forked('a', 'b').from('fork').userTask('c'));
    expect(subject.open).toEqual(['c', 'after']);
  });

  test('refuses to leave a join waiting for ever, or a token on no flow', async () => {
    const subject = await start(forked('a', 'b'));
    subject.complete('a');
    expect(await to(subject, forked('a', 'b', 'c'))).toEqual(['join: JOIN_STARVED']);
    expect(await to(subject, forked('c', 'b'))).toEqual(['join: FLOW_UNMAPPED']);
    expect(await to(subject, forked('c', 'b'), { mapping: { 'a-done': 'c-done' } })).toEqual([]);
  });

  test.each([
    ['one branch', ['a', 'b'], () => forked('b'), 'FLOW_UNMAPPED'],
    ['two branches', ['a', 'b', 'c'], () => forked('b', 'c'), 'FLOW_UNMAPPED'],
    ['no gateways', ['a', 'b'], () => model().userTask('b').userTask('after'), 'ELEMENT_UNMAPPED'],
  ])('gives up the token of a removed branch only when told to, with %s left', async (_, tasks, next, code) => {
    const subject = await start(forked(...tasks));
    subject.complete('a');
    expect(await to(subject, next())).toEqual([`join: ${code}`]);

    expect(await to(subject, next(), { reset: ['a-done'] })).toEqual([]);
    expect(subject.open.toSorted()).toEqual(tasks.slice(1));
    for (const id of tasks.slice(1)) subject.complete(id);
    expect(subject.open).toEqual(['after']);
  });

  test('does not give up a token that the join still needs, nor the last one', async () => {
    const subject = await start(forked('a', 'b'));
    subject.complete('a');
    expect(await to(subject, forked('a', 'b'), { reset: ['a-done'] })).toEqual(['join: JOIN_STARVED']);

    const stuck = model().userTask('a').via('a-done').parallel('join').userTask('after').userTask('b').to('join');
    const alone = await start(stuck);
    alone.complete('a');
    expect(await to(alone, model().userTask('after'), { reset: ['a-done'] })).toEqual(['join: ELEMENT_UNMAPPED']);
  });

  test('names every obstacle', async () => {
    const subject = await start(forked('gone', 'other', 'looped', 'moved'));
    const next = model().receiveTask('other').userTask('looped', {}, twice);
    next.subProcess('each', (inside) => inside.userTask('moved'), {}, twice);
    expect(await to(subject, next, { mapping: { typo: 'nowhere' } })).toEqual([
      'typo: UNKNOWN_ELEMENT',
      'nowhere: UNKNOWN_ELEMENT',
      'gone: ELEMENT_UNMAPPED',
      'other: KIND_CHANGED',
      'looped: KIND_CHANGED',
      'moved: SCOPE_CHANGED',
    ]);
  });

  test('refuses an event that cannot be set up, unless it is given the data', async () => {
    const subject = await start(model().userTask('review'));
    const next = timed('review', 'late', '${patience}');
    expect(await to(subject, next)).toEqual(['late: CANNOT_BE_SET_UP']);
    await to(subject, next, { edit: { variables: { patience: 'PT3H' } } });
    expect(awaited(subject)).toEqual(['late in 3h']);
  });

  test('puts new subprocesses around waiting tasks, which then end and are interrupted as any', async () => {
    const wrapped = () =>
      model()
        .subProcess(
          'outer',
          (outer) =>
            outer.subProcess('inner', (inner) => inner.parallel('fork').userTask('a').from('fork').userTask('b')),
          {},
          extensions(inputOutput({ local: 'given' })),
        )
        .userTask('after')
        .boundary('failed', 'outer', { error: 'X' })
        .userTask('mend');
    const flat = () => model().parallel('fork').userTask('a').from('fork').userTask('b');
    const [ending, failing] = [await start(flat()), await start(flat())];
    for (const subject of [ending, failing]) await to(subject, wrapped());
    expect(ending.seenBy('a')).toEqual({ local: 'given' });
    ending.complete('b');
    expect(ending.open).toEqual(['a']);
    ending.complete('a');
    expect([ending.open, ending.passed.slice(-2)]).toEqual([['after'], ['inner', 'outer']]);
    failing.throwError('a', 'X');
    const cancelled = failing.eventsOf('ElementCancelled').map(({ elementId }) => elementId);
    expect([failing.open, cancelled]).toEqual([['mend'], ['b', 'a', 'inner', 'outer']]);
  });

  test('takes a subprocess away, with what can be undone in it, unless it has variables', async () => {
    const steps = (builder: ModelBuilder) => builder.userTask('book').undoneBy('unbook', 'book').userTask('pay');
    const flat = steps(model()).throwEvent('undo', { compensate: null });
    const subject = await start(model().subProcess('trip', steps).boundary('late', 'trip', { duration: 'PT1H' }));
    subject.complete('book');
    expect(await to(subject, model().userTask('pay'))).toEqual(['book: COMPENSATION_UNMAPPED']);
    await to(subject, flat);
    subject.complete('pay');
    expect([subject.open, awaited(subject)]).toEqual([['unbook'], []]);

    const withData = await start(model().subProcess('trip', steps, {}, extensions(inputOutput({ local: '1' }))));
    expect(await to(withData, flat)).toEqual(['trip: SCOPE_HAS_DATA']);
  });

  test('keeps what a phase has done, and starts its new items', async () => {
    const phase = (...items: string[]) =>
      model().adHoc('work', (inside) => {
        for (const id of items) inside.item().userTask(id, rules({ required: 'true' }));
      });
    const subject = await start(phase('a', 'b'));
    subject.complete('a');
    subject.send({
      type: 'AddTask',
      name: 'Ask',
      spec: { kind: 'user' },
      isRequired: true,
      phase: { elementId: 'work' },
    });
    await to(subject, phase('x', 'b', 'c'), { mapping: { a: 'x' } });
    expect(subject.open).toEqual(['b', 'caseline:one-off', 'c']);
    expect(subject.plan.tasks[0]).toMatchObject({ elementId: 'x', status: 'done', timesDone: 1 });
  });

  test('lets an incident be retried on a mended model, where what has not begun may be of another kind', async () => {
    const subject = await start(model().expression('fee', '${missing.area}', 'fee', ASYNC_BEFORE));
    await to(subject, model().userTask('fee'));
    expect(subject.incidents).toHaveLength(1);
    subject.retry();
    expect([subject.open, subject.incidents]).toEqual([['fee'], []]);
  });

  test('gives a new listener its task', async () => {
    const subject = await start(model().userTask('review'));
    const note = taskListener('complete', { expression: "${task.setVariable('by', task.assignee)}" });
    await to(subject, model().userTask('review', {}, extensions(note)));
    subject.send({ type: 'CompleteTask', tokenId: subject.tokenAt('review'), variables: {}, completedBy: 'anna' });
    expect(subject.state.dossier).toEqual({ by: 'anna' });
  });

  test('takes each run of a called process to its new version, and leaves the caller', async () => {
    const caller = model().call('check', 'credit', twice).userTask('ask');
    const subject = await start(caller, {}, { called: [model('credit').userTask('ask')] });
    expect(await to(subject, model('other').userTask('ask'))).toEqual(['other: PROCESS_NOT_RUNNING']);
    await to(subject, model('credit').userTask('query').userTask('score'), { mapping: { ask: 'query' } });
    for (const id of ['query', 'query', 'score', 'score']) subject.complete(id);
    expect(subject.open).toEqual(['ask']);
  });
});

describe('a move', () => {
  const broken = extensions(listener('end', { expression: '${missing.value}' }));
  const nested = () =>
    model()
      .userTask('first', {}, broken)
      .subProcess('sub', (inside) => inside.userTask('a').userTask('b'))
      .userTask('last')
      .boundary('late', 'sub', { duration: 'PT1H' });

  test('goes into a subprocess and out of it, past any listener, with its data', async () => {
    const subject = await start(nested());
    subject.move({ cancel: ['first'], start: ['b'], edit: { variables: { moved: true } } });
    expect([subject.open, awaited(subject), subject.state.dossier]).toEqual([['b'], ['late in 1h'], { moved: true }]);
    subject.move({ cancel: ['b'], start: ['first'] });
    expect([subject.open, awaited(subject), subject.passed]).toEqual([['first'], [], ['start']]);
  });

  test('is refused as a whole', async () => {
    const subject = await start(nested());
    expect(subject.move({ cancel: ['first', 'a'], start: ['typo'] })).toEqual([
      'a: NOTHING_WAITS',
      'typo: UNKNOWN_ELEMENT',
    ]);
    expect(subject.move({ cancel: ['first'] })).toEqual(['process: NOTHING_LEFT']);
  });

  test('skips a branch by its flow into the join, and never starves that', async () => {
    const subject = await start(forked('a', 'b'));
    subject.complete('a');
    expect(subject.move({ cancel: ['b'] })).toEqual(['join: JOIN_STARVED']);
    expect(subject.move({ cancel: ['b'], start: ['join'] })).toEqual(['join: CANNOT_START_HERE']);
    subject.move({ cancel: ['b'], start: ['b-done'] });
    expect(subject.open).toEqual(['after']);
  });

  test('takes a token from the element of its incident, even in the first stretch', async () => {
    const subject = await start(model().expression('fee', '${missing.area}', 'fee').userTask('pay'));
    subject.move({ cancel: ['fee'], start: ['pay'] });
    expect([subject.open, subject.incidents]).toEqual([['pay'], []]);
  });

  test('stays within one instance', async () => {
    const subject = await start(model().subProcess('each', (inside) => inside.userTask('a').userTask('b'), {}, twice));
    expect(subject.move({ cancel: ['a'], start: ['b'] })).toEqual(['b: SEVERAL_SCOPES']);
    expect(subject.move({ cancel: ['a'], within: subject.tokenAt('a') })).toEqual(['each: NOTHING_LEFT']);
    subject.move({ cancel: ['a'], start: ['b'], within: subject.tokenAt('a') });
    expect(subject.open).toEqual(['a', 'b']);
  });

  test('works in a called process, and out of it', async () => {
    const called = [model('credit').userTask('a').userTask('b')];
    const subject = await start(model().call('check', 'credit').userTask('a'), {}, { called });
    subject.move({ process: 'credit', cancel: ['a'], start: ['b'] });
    expect(subject.open).toEqual(['b']);
    subject.move({ cancel: ['check'], start: ['a'] });
    subject.complete('a');
    expect(subject.state.status).toBe('completed');
  });

  test('shows no flow that it has jumped over', async () => {
    const subject = await start(model().via('in').userTask('a').via('over').userTask('b'));
    subject.move({ cancel: ['a'], start: ['b'] });
    const path = new Path();
    for (const step of [...subject.events, { type: 'TokensMoved' }]) path.add(step);
    expect(path.walks(() => subject.model)[0].flows).toEqual(['in']);
  });
});
