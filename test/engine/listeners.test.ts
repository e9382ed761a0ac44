import { describe, expect, test } from 'vitest';
import { type Attributes, extensions, inputOutput, listener, model, tag, taskListener, text } from './model-builder.js';
import { HOUR, start } from './test-case.js';

const log = (entry: string) => ({ expression: `\${log.add(${entry})}` });
const onFlow = (sourceRef: string, targetRef: string, attributes: Attributes = { class: 'Take' }) =>
  tag('sequenceFlow', { id: 'heard', sourceRef, targetRef }, extensions(listener('take', attributes)));
const FAILS = { variables: {}, error: { code: 'NO' } };

describe('an execution listener', () => {
  test('may be a handler. Each is called once, in order, and sees what the one before gave', async () => {
    // Given
    const content = extensions(
      listener('start', { class: 'First' }, '<camunda:field name="to" expression="${who}"/>'),
      listener('start', { delegateExpression: '${second}' }),
      listener('end', { expression: '${audit.note(n)}' }),
    );
    const claim = await start(
      model()
        .inlineTask('a', {}, content)
        .raw(`${onFlow('a', 'b')}<task id="b"/>`),
      { who: 'ann' },
    );
    // When
    const calls = claim.work({ First: { variables: { n: 1 } }, a: { variables: { n: 2 } } });
    // Then
    expect(calls).toMatchObject([
      { callId: 'a.start', event: 'start', fields: { to: 'ann' } },
      { callId: 'a.start.2', spec: { taskType: 'second' }, variables: { n: 1 } },
      { callId: 'a' },
      { callId: 'a.end', arguments: [2] },
      { callId: 'heard.take', event: 'take' },
    ]);
    expect(claim.passed).toEqual(['start', 'a', 'b']);
  });

  test.each(['start', 'end'])("throws at the %s to its element's boundary", async (event) => {
    const builder = model().element('task', 'a', {}, extensions(listener(event, { class: 'Check' })));
    const claim = await start(builder.boundary('no', 'a', { error: 'NO' }));

    claim.work({ Check: FAILS });

    expect(claim.passed).toEqual(['start', 'no']);
  });

  test('on a flow throws past the element that it leaves, to an event subprocess of its scope', async () => {
    const builder = model()
      .task('a')
      .raw(`${onFlow('a', 'b')}<userTask id="b"/>`)
      .boundary('own', 'a', { error: 'NO' });
    const claim = await start(builder.eventSubprocess('sub', { error: 'NO' }, (inside) => inside.userTask('mend')));
    let isCaught = false;

    claim.send(
      claim.rehearse('a', ({ catches }) => {
        isCaught = catches('NO');
        return FAILS;
      }),
    );

    expect([isCaught, claim.open]).toEqual([true, ['mend']]);
  });

  test('on a flow sets a local variable in its scope', async () => {
    const flow = onFlow('a', 'b', { expression: "${execution.setVariableLocal('x', 1)}" });

    const claim = await start(model().task('a').raw(`${flow}<userTask id="b"/>`));

    expect(claim.state.dossier).toEqual({ x: 1 });
  });

  test('at the end runs on an interruption, which waits for its handler, but not when the case is cancelled', async () => {
    const builder = model().userTask('a', {}, extensions(listener('end', { class: 'Tidy' })));
    builder.boundary('late', 'a', { duration: 'PT1H' }).userTask('chase');
    const [late, cancelled] = [await start(builder), await start(builder)];

    late.advance(HOUR);
    cancelled.send({ type: 'Cancel' });

    expect([late.work().length, late.open]).toEqual([1, ['chase']]);
    expect([cancelled.waits, cancelled.state.status]).toEqual([[], 'cancelled']);
  });

  test('may be a script, and runs between the inputs and the outputs', async () => {
    const script = text('camunda:script', "execution.setVariable('n', n + 1)", { scriptFormat: 'javascript' });
    const content = extensions(
      inputOutput({ n: '${1}' }, { out: '${n}' }),
      listener('start', {}, script),
      listener('end', {}, script),
    );

    expect((await start(model().element('task', 'a', {}, content))).state.dossier).toEqual({ out: 3 });
  });
});

describe('a task listener', () => {
  const events = ['create', 'assignment', 'update', 'complete', 'delete'];
  const heard = () =>
    model().userTask('a', {}, extensions(...events.map((event) => taskListener(event, log('task.eventName')))));

  test('hears the life of its task', async () => {
    const claim = await start(heard(), { log: [] });

    claim.send({ type: 'ChangeTask', tokenId: claim.tokenAt('a'), changes: { assignee: 'ann' } });
    claim.send({ type: 'ChangeTask', tokenId: claim.tokenAt('a'), changes: { priority: 3 } });
    claim.complete('a');

    expect(claim.state.dossier.log).toEqual(['create', 'update', 'assignment', 'update', 'complete']);
  });

  test('hears an interruption as delete', async () => {
    const claim = await start(heard().boundary('stop', 'a', { message: 'stop' }), { log: [] });

    claim.deliver('stop');

    expect(claim.state.dossier.log).toEqual(['create', 'delete']);
  });

  test('changes the task before it opens, and on a timer while it is open', async () => {
    // Given
    const content = extensions(
      taskListener('create', { expression: "${task.setAssignee('ann')}" }),
      taskListener(
        'timeout',
        { expression: '${task.setPriority(90)}' },
        tag('timerEventDefinition', {}, text('timeDuration', 'PT1H')),
      ),
    );
    const claim = await start(model().userTask('a', {}, content));
    // When
    claim.advance(HOUR);
    // Then
    expect(claim.tasks).toMatchObject([{ spec: { assignee: 'ann' } }]);
    expect(claim.eventsOf('TaskChanged')).toMatchObject([{ changes: { priority: 90 } }]);
  });

  test("in Camunda 8's spelling is a handler, and the task opens after it", async () => {
    const own = '<zeebe:taskListeners><zeebe:taskListener eventType="creating" type="notify"/></zeebe:taskListeners>';
    const claim = await start(model().userTask('a', {}, extensions(own)));

    expect(claim.work()).toMatchObject([{ event: 'create', spec: { taskType: 'notify' } }]);
    expect(claim.tasks).toMatchObject([{ spec: { kind: 'user' } }]);
  });
});
