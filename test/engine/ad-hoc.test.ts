import { describe, expect, test, vi } from 'vitest';
import {
  ASYNC_BEFORE,
  extensions,
  ioMapping,
  listener,
  model,
  multiInstance,
  NOT_EXCLUSIVE,
  rules,
  text,
} from './model-builder.js';
import { HOUR, start } from './test-case.js';

const when = (precondition: string, more = {}) => rules({ precondition, ...more });
const until = (exitCondition: string) => rules({ exitCondition });
const REQUIRED = rules({ required: 'true' });
const REPEATABLE = rules({ repeatable: 'true' });

/** An ad-hoc subprocess `work`, and then the user task `after`. */
const phase = (draw, attributes = {}, content = '') =>
  model().adHoc('work', draw, attributes, content).userTask('after');

describe('a task with a precondition', () => {
  test.each(['${amount > 1000}', '= amount > 1000'])(
    '%s appears and is withdrawn as the dossier changes',
    async (source) => {
      const claim = await start(phase((work) => work.userTask('assess').item().userTask('expert', when(source))));
      expect([claim.open, claim.incidents]).toEqual([['assess'], []]);

      claim.editDossier({ amount: 2000 });
      claim.editDossier({ amount: 3000 });
      expect(claim.open).toEqual(['assess', 'expert']);
      claim.editDossier({ amount: 5 });
      expect(claim.open).toEqual(['assess']);
      claim.editDossier({ amount: 2000 });
      claim.complete('expert');
      claim.editDossier({ amount: 5 });
      claim.editDossier({ amount: 2000 });
      expect(claim.open).toEqual(['assess']);
    },
  );

  test.each([
    ['${!checked}', true],
    ['${empty notes}', true],
    ['${report.verdict == null}', true],
    ['${urgent || amount > 1}', true],
    ["${!execution.hasVariable('checked')}", true],
    ['= checked != true', true],
    ['${checked}', false],
    ['${size > 1}', false],
    ['${size < 1}', false],
    ['${notes.size() > 0}', false],
    ['${dateTime().isAfter(deadline)}', false],
    ['= not(checked)', false],
  ])('%s, which reads a variable that is not set, is %s', async (source, holds) => {
    const claim = await start(
      phase((work) => work.userTask('check', when(source))),
      { amount: 5 },
    );

    expect([claim.open, claim.incidents]).toEqual([holds ? ['check'] : [], []]);
  });

  test('completes, with its mappings, although its own result ends its precondition and its phase', async () => {
    const mapped = extensions(ioMapping({}, { verdict: '= answer' }), listener('end', { class: 'Notify' }));
    const claim = await start(
      phase((work) => work.userTask('check', when('= verdict = null'), mapped), until('= verdict != null')),
    );

    claim.complete('check', { answer: 'fine' });
    claim.editDossier({ verdict: 'early' });
    expect(claim.eventsOf('ElementCancelled')).toEqual([]);
    claim.work();

    expect([claim.open, claim.state.dossier, claim.passed]).toEqual([
      ['after'],
      { verdict: 'fine' },
      ['start', 'check', 'work'],
    ]);
  });

  test('with an entry condition instead stays once it has appeared', async () => {
    const claim = await start(
      phase((work) => work.userTask('expert', rules({ entryCondition: '= large' }))),
      { large: true },
    );
    claim.editDossier({ large: false });

    expect(claim.open).toEqual(['expert']);
  });

  test('that someone holds is withdrawn only when they let go, and keeps its phase open until then', async () => {
    const held = new Set<number>();
    const drawn = phase((work) => work.userTask('expert', when('= large')).item().userTask('note'), until('= closed'));
    const claim = await start(drawn, { large: true }, { heldTasks: () => held });
    const tokenId = claim.tokenAt('expert');
    held.add(tokenId);

    claim.editDossier({ large: false, closed: true });
    expect(claim.open).toEqual(['expert', 'note']);
    expect(claim.plan.phases[0].keptOpenBy).toEqual([{ kind: 'started', elementId: 'expert', name: null }]);
    held.clear();
    claim.send({ type: 'ReleaseTask', tokenId });
    expect(claim.open).toEqual(['after']);
  });

  test('that fails gives one incident, undoes no result, and goes on after a retry', async () => {
    const inner = (work) =>
      work
        .userTask('enter')
        .item()
        .userTask('expert', when('${amount > 1000}', { required: 'true' }));
    const claim = await start(
      phase((work) => work.adHoc('inner', inner, REQUIRED), until('true')),
      { amount: 1 },
    );

    claim.complete('enter', { amount: 'much' });
    claim.editDossier({ other: 1 });
    expect([claim.incidents, claim.passed]).toEqual([['inner: EXPRESSION_FAILED'], ['start', 'enter']]);
    expect(claim.failures[0].failure.message).toContain('The precondition of "expert" failed');
    claim.editDossier({ amount: 2000 });
    claim.retry();
    expect([claim.open, claim.incidents]).toEqual([['expert'], []]);
  });
});

describe('a repeatable', () => {
  test('user task is offered again at once, one at a time, after what follows it has ended', async () => {
    const claim = await start(phase((work) => work.userTask('ask', REPEATABLE).userTask('file'), until('= enough')));

    claim.complete('ask');
    expect(claim.open).toEqual(['file']);
    claim.complete('file');
    expect(claim.open).toEqual(['ask']);
    claim.complete('ask');
    claim.complete('file', { enough: true });
    expect(
      claim
        .eventsOf('TaskCreated')
        .map(({ elementId }) => elementId)
        .join(' '),
    ).toBe('ask file ask file after');
  });

  test('automatic task runs again only after its precondition has been false', async () => {
    const drawn = phase(
      (work) => work.serviceTask('check', when('= address != checked', { repeatable: 'true' })),
      until('false'),
    );
    const claim = await start(drawn, { address: 'A' });

    claim.complete('check');
    claim.editDossier({ unrelated: 1 });
    expect([claim.open, claim.plan.tasks[0].unmet]).toEqual([[], [{ kind: 'repetition' }]]);
    claim.editDossier({ checked: 'A' });
    claim.editDossier({ address: 'B' });
    claim.complete('check', { checked: 'B' });
    claim.editDossier({ address: 'C' });
    expect([claim.open, claim.plan.tasks[0].timesDone]).toEqual([['check'], 2]);
  });

  test('pair that re-arms each other is stopped, unless a person has a hand in it', async () => {
    const turn = (name: string) => when(`= turn = "${name}"`, { repeatable: 'true' });
    async function rounds(type: 'serviceTask' | 'userTask') {
      const drawn = phase(
        (work) => work.serviceTask('ping', turn('ping')).item()[type]('pong', turn('pong')),
        until('false'),
      );
      const game = await start(drawn, { turn: 'ping' });
      for (let count = 0; count < 250 && game.open[0]; count++)
        game.complete(game.open[0], { turn: game.open[0] === 'ping' ? 'pong' : 'ping' });
      return game;
    }

    expect((await rounds('userTask')).incidents).toEqual([]);
    const stopped = await rounds('serviceTask');
    expect([stopped.incidents, stopped.eventsOf('TaskCreated').length]).toEqual([['work: ENDLESS_LOOP'], 102]);
    stopped.editDossier({});
    stopped.editDossier({ turn: 'ping' });
    stopped.retry();
    expect(stopped.open).toEqual(['ping']);
  });
});

describe('a phase', () => {
  const two = (work) => work.userTask('a').item().userTask('b');

  test('without a condition closes when something has ended in it, and nothing is under way', async () => {
    const claim = await start(phase((work) => work.userTask('a', when('= go')).item().userTask('b', when('= never'))));
    expect(claim.plan.phases[0].keptOpenBy).toEqual([{ kind: 'nothingDone' }]);

    claim.editDossier({ go: true });
    claim.complete('a');
    expect(claim.open).toEqual(['after']);
  });

  test('is kept open by a required task only while its precondition and its expression hold', async () => {
    const drawn = phase(
      (work) =>
        work
          .userTask('expert', when('= large', { required: '= strict' }))
          .item()
          .userTask('note'),
      until('= decided'),
    );
    for (const way of [{ large: false }, { strict: false }, 'complete']) {
      const claim = await start(drawn, { large: true, strict: true, decided: true });
      expect(claim.open).toEqual(['expert', 'note']);

      if (typeof way === 'string') claim.complete('expert');
      else claim.editDossier(way);
      expect(claim.open).toEqual(['after']);
    }
  });

  test('is kept open by what follows a required task, and by a required task in a phase inside it', async () => {
    const inner = (work) => work.userTask('sign', when('= signed = null', { required: 'true' })).userTask('send');
    const claim = await start(phase((work) => work.adHoc('inner', inner), until('= done')));

    claim.editDossier({ done: true });
    claim.complete('sign', { signed: true });
    expect(claim.open).toEqual(['send']);
    claim.complete('send');
    expect(claim.open).toEqual(['after']);
  });

  test('that has waited for a result to take effect closes then, although no path has ended', async () => {
    const notify = extensions(listener('end', { class: 'Notify' }));
    const claim = await start(phase((work) => work.userTask('a', {}, notify).userTask('b'), until('= done')));

    claim.complete('a', { done: true });
    claim.work();

    expect([claim.open, claim.passed]).toEqual([['after'], ['start', 'a', 'work']]);
  });

  test('checks a completion condition when a path ends, and after that on a change only if it is idle', async () => {
    const drawn = phase(two, {}, text('completionCondition', '${done}'));
    const early = await start(drawn, { done: true });
    expect(early.open).toEqual(['a', 'b']);
    early.complete('a');
    expect(early.open).toEqual(['after']);

    const late = await start(drawn);
    late.complete('a');
    late.editDossier({ done: true });
    expect(late.open).toEqual(['b']);
    late.complete('b', { done: false });
    expect(late.open).toEqual([]);
    late.editDossier({ done: true });
    expect(late.open).toEqual(['after']);
  });

  test('with cancelRemainingInstances="false" starts nothing more, and waits for what is under way', async () => {
    const draw = (work) => work.userTask('a', REPEATABLE).item().userTask('b').item().userTask('c', when('= done'));
    const claim = await start(phase(draw, { ...until('= done'), cancelRemainingInstances: 'false' }));

    claim.complete('a', { done: true });
    expect([claim.open, claim.plan.tasks[2].unmet]).toEqual([['b'], [{ kind: 'closing' }]]);
    claim.complete('b');
    expect(claim.open).toEqual(['after']);
  });

  test('with sequential ordering runs one item at a time, and a repeatable one starves none', async () => {
    const draw = (work) => work.userTask('a', REPEATABLE).item().userTask('b', REPEATABLE).item().userTask('c');
    const claim = await start(phase(draw, { ...until('false'), ordering: 'Sequential' }));
    const turns = Array.from({ length: 6 }, () => {
      const { open } = claim;
      claim.complete(open[0]);
      return open.join('+');
    });

    expect(turns.join(' ')).toBe('a b c a b a');
  });

  test('can be a plain subprocess, which its exit condition ends early or passes over', async () => {
    const drawn = model()
      .subProcess('talks', (it) => it.userTask('a').userTask('b'), until('= settled'))
      .userTask('after');
    const [early, whole, passed] = await Promise.all([start(drawn), start(drawn), start(drawn, { settled: true })]);
    early.complete('a', { settled: true });
    whole.complete('a');
    whole.complete('b');

    expect([early.open, whole.open, passed.open]).toEqual([['after'], ['after'], ['after']]);
    expect(passed.passed).toEqual(['start', 'talks']);
  });
});

describe('ordinary flow in and around an ad-hoc subprocess', () => {
  test('a timer on an item takes its run another way, and one on the subprocess ends it', async () => {
    const draw = (work) =>
      work.userTask('ask', REQUIRED).boundary('late', 'ask', { duration: 'PT1H' }).userTask('chase');
    const claim = await start(
      phase(draw, until('true')).boundary('over', 'work', { duration: 'PT2H' }).userTask('give-up'),
    );

    claim.advance(HOUR);
    expect(claim.open).toEqual(['chase']);
    claim.advance(HOUR);
    expect([claim.open, claim.plan.phases[0].status]).toEqual([['give-up'], 'skipped']);
  });

  test('an inclusive join stops waiting for an item that is withdrawn', async () => {
    const claim = await start(
      phase((work) =>
        work
          .userTask('a')
          .element('inclusiveGateway', 'join')
          .userTask('both')
          .item()
          .userTask('b', when('= needed'))
          .to('join'),
      ),
      { needed: true },
    );
    claim.complete('a');
    expect(claim.open).toEqual(['b']);

    claim.editDossier({ needed: false });
    expect(claim.open).toEqual(['both']);
  });

  test('a call activity and a multi-instance are withdrawn whole', async () => {
    const loop = multiInstance({}, text('loopCardinality', '2'));
    const draw = (work) =>
      work
        .element('callActivity', 'call', { calledElement: 'other', ...when('= on') })
        .item()
        .userTask('vote', when('= on'), loop);
    const claim = await start(phase(draw), { on: true }, { called: [model('other').userTask('inside')] });
    expect(claim.open).toEqual(['inside', 'vote', 'vote']);

    claim.editDossier({ on: false });
    expect(claim.open).toEqual([]);
  });

  test('each instance of a multi-instance phase follows its own variables', async () => {
    const loop = multiInstance({ 'camunda:collection': 'sizes', 'camunda:elementVariable': 'size' });
    const drawn = phase(
      (work) => work.userTask('expert', when('= size > limit', { required: 'true' })),
      until('true'),
      loop,
    );
    const claim = await start(drawn, { sizes: [1, 5, 9], limit: 3 });
    expect(claim.plan.phases).toHaveLength(2);

    claim.editDossier({ limit: 7 });
    expect([claim.open, claim.seenBy('expert').size]).toEqual([['expert'], 9]);
    claim.complete('expert');
    expect(claim.open).toEqual(['after']);
  });

  test('an item with a save point or a failure holds up no other, and is not started twice', async () => {
    const draw = (work) =>
      work
        .expression('broken', '${missing.field}')
        .item()
        .userTask('later', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE })
        .item()
        .userTask('now');
    const claim = await start(phase(draw));
    claim.editDossier({ any: 1 });
    expect([claim.open, claim.incidents]).toEqual([['now'], ['broken: EXPRESSION_FAILED']]);

    claim.drainQueue();
    expect(claim.open).toEqual(['now', 'later']);
  });

  test('an interrupting event subprocess ends the phase, which starts nothing again', async () => {
    const claim = await start(
      phase((work) =>
        work.userTask('a', REQUIRED).eventSubprocess('stop', { message: 'stop' }, (it) => it.userTask('tidy')),
      ),
    );

    claim.deliver('stop', { any: 1 });
    expect(claim.open).toEqual(['tidy']);
    claim.complete('tidy');
    expect(claim.open).toEqual(['after']);
  });

  test('compensation undoes each run that completed', async () => {
    const draw = (work) => work.userTask('book', REPEATABLE).undoneBy('unbook', 'book');
    const claim = await start(model().adHoc('work', draw, until('= done')).throwEvent('undo', { compensate: null }));
    claim.complete('book');
    claim.complete('book', { done: true });

    expect(claim.open).toEqual(['unbook', 'unbook']);
  });
});

describe('a milestone', () => {
  test('is reached once, stays reached, and is seen by the very next gateway and by other conditions', async () => {
    const drawn = model()
      .milestone('paid', '${balance == 0}')
      .milestone('ready', '= milestones.paid and signed')
      .userTask('pay')
      .exclusive('gate')
      .when('${milestones.paid}')
      .adHoc('work', (work) => work.userTask('ship', when("${milestones['ready']}")));
    const order = await start(drawn, { balance: 5 });

    order.complete('pay', { balance: 0, milestones: { ready: true } });
    expect([order.open, order.incidents]).toEqual([[], []]);
    order.editDossier({ balance: 3, signed: true });
    order.editDossier({ balance: 0 });
    expect(order.open).toEqual(['ship']);
    expect(order.eventsOf('MilestoneReached').map(({ elementId }) => elementId)).toEqual(['paid', 'ready']);
  });

  test('is seen by scripts and by conditional events', async () => {
    const script = text('script', 'execution.setVariable("seen", milestones.paid)');
    const drawn = model().milestone('paid', '= paid').catchEvent('then', { condition: '${milestones.paid}' });
    const order = await start(drawn.element('scriptTask', 'look', { scriptFormat: 'javascript' }, script));
    order.editDossier({ paid: true });

    expect(order.state.dossier).toEqual({ paid: true, seen: true });
  });

  test('is reached by the result that ends the case, and the plan remembers it', async () => {
    const order = await start(model().milestone('paid', '= paid').milestone('lost', '= lost').userTask('pay'));
    order.complete('pay', { paid: true });

    expect([order.state.status, order.plan.milestones.map(({ status }) => status)]).toEqual([
      'completed',
      ['reached', 'skipped'],
    ]);
  });
});

describe('a one-off task', () => {
  const ONE_OFF = 'caseline:one-off';
  const task = (isRequired: boolean, elementId?: string) =>
    ({
      type: 'AddTask',
      name: 'Call',
      spec: { kind: 'user' },
      isRequired,
      ...(elementId && { phase: { elementId } }),
    }) as const;

  test('keeps the case from completing only if it is required', async () => {
    const [optional, required] = await Promise.all([start(model().userTask('a')), start(model().userTask('a'))]);
    optional.send(task(false));
    required.send(task(true));
    optional.complete('a');
    required.complete('a');
    expect([optional.state.status, optional.open, required.open]).toEqual(['completed', [], [ONE_OFF]]);

    required.complete(ONE_OFF, { called: true });
    expect([required.state.status, required.state.dossier]).toEqual(['completed', { called: true }]);
    expect(required.plan.tasks).toMatchObject([{ name: 'Call', status: 'done' }]);
  });

  test('in a phase lets that close when it is withdrawn', async () => {
    const claim = await start(phase((work) => work.userTask('a'), until('= done')));
    claim.send(task(true, 'work'));
    claim.complete('a', { done: true });
    expect(claim.plan.phases[0].keptOpenBy).toEqual([{ kind: 'required', elementId: ONE_OFF, name: 'Call' }]);

    claim.send({ type: 'WithdrawTask', tokenId: claim.tokenAt(ONE_OFF) });
    expect(claim.open).toEqual(['after']);
    expect(claim.send(task(true, 'work'))).toMatchObject({ rejection: { code: 'PHASE_NOT_OPEN' } });
  });

  test('is refused past the limit', async () => {
    const claim = await start(model().userTask('a'));
    for (let count = 0; count < 100; count++) claim.send(task(false));

    expect(claim.send(task(false))).toMatchObject({ rejection: { code: 'TOO_MANY_TASKS' } });
  });
});

test('the plan tells a variable that is not set from a condition that fails, and changes nothing', async () => {
  const draw = (work) =>
    work
      .userTask('a', when('${size > 1}'))
      .item()
      .userTask('b', when('= word'))
      .item()
      .userTask('c', when("${execution.setVariable('x', 1)}"));
  const claim = await start(
    model()
      .userTask('first')
      .adHoc('work', draw)
      .adHoc('last', (it) => it.userTask('d')),
  );
  expect(claim.plan.tasks.map(({ elementId, status, unmet }) => `${elementId} ${status} ${unmet[0]?.kind}`)).toEqual([
    'a waiting phase',
    'b waiting phase',
    'c waiting phase',
    'd waiting phase',
    'first available undefined',
  ]);

  claim.complete('first', { word: 'yes' });
  const { tasks, phases } = claim.plan;
  expect(tasks[0].unmet).toEqual([{ kind: 'precondition', source: '${size > 1}', missing: ['size'] }]);
  expect(tasks[1].unmet).toEqual([
    { kind: 'precondition', source: '= word', failure: expect.stringContaining('it gave a string') },
  ]);
  expect([phases[1].unmet, claim.state.dossier]).toEqual([[{ kind: 'flow' }], { word: 'yes' }]);
});

test('many instances of a phase follow an edit, and ask only once which tasks are held', async () => {
  const heldTasks = vi.fn(() => new Set<number>());
  const instances = multiInstance({}, text('loopCardinality', '50'));
  const claim = await start(
    phase((work) => work.userTask('expert', when('= large')), {}, instances),
    { large: true },
    { heldTasks },
  );
  expect(claim.open).toHaveLength(50);
  heldTasks.mockClear();

  claim.editDossier({ large: false });

  expect([claim.open, heldTasks.mock.calls.length]).toEqual([[], 1]);
});
