// Each test does honest work, which must pass. Then it plants a fault behind the store's back, which must be named.
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { newId } from '../../store/ids.js';
import { advanceBroadcasts } from '../../store/messages/broadcasts.js';
import { fireStartTimer } from '../../store/scheduler/start-timers.js';
import { describeVerdict } from '../../store/verify/describe.js';
import { verify } from '../../store/verify/verify.js';
import { ASYNC_BEFORE, model, NOT_EXCLUSIVE } from '../engine/model-builder.js';
import { ByHand } from './by-hand.js';
import { openSites, violationsIn } from './sites.js';

const sites = await openSites();
afterAll(() => sites.close().then(sites.remove));
const world = await ByHand.open(await sites.setUp('planted'));
afterEach(() => world.forgetCases());

await world.deploy(
  model('form').userTask('fill').userTask('sign').end(),
  model('job').serviceTask('work').end(),
  model('nap').catchEvent('alarm', { duration: 'PT1H' }).userTask('rise').end(),
  model('blink').catchEvent('alarm', { duration: 'PT0S' }).userTask('rise').end(),
  model('dawn').startsOn({ date: '2020-01-01T00:00:00Z' }).end(),
  model('mailbox').receiveTask('letter').userTask('read').end(),
  model('inbox').exclusive('again').receiveTask('letter').to('again'),
  model('ticker').exclusive('again').catchEvent('tick', { signal: 'tick' }).to('again'),
  model('queue')
    .task('step', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE })
    .end(),
  model('either')
    .exclusive('fork')
    .serviceTask('left')
    .parallel('join')
    .end()
    .from('fork')
    .when('${false}')
    .serviceTask('right')
    .to('join'),
);

const atRest = { atRest: true };

async function expectNoticed(plant: string | (() => Promise<unknown>), violations: RegExp[], options = {}) {
  expect(violationsIn(await verify(world.store, options))).toEqual([]);
  await (typeof plant === 'string' ? world.sql(plant) : plant());
  const verdict = await verify(world.store, options);
  expect(violationsIn(verdict)).toEqual(violations.map((violation) => expect.stringMatching(violation)));
  expect(verdict.ok).toBe(false);
  return verdict;
}

async function settled(type: string, businessKey?: string): Promise<string> {
  const id = await world.start(type, {}, businessKey);
  await world.settle();
  return id;
}

const emptyOutbox = 'delete from caseline.outbox';

test("a task's record is found in the outbox, though the project at hand does not have its pool", async () => {
  await world.start('job');
  const topology = { ...world.store.topology, pools: new Map() };
  expect(violationsIn(await verify({ ...world.store, topology }))).toEqual([]);
});

describe('no acknowledged command is lost', () => {
  test('a restore has taken a case and a message that were acknowledged', async () => {
    const caseId = await world.start('form');
    const { messageId } = await world.send({ name: 'early', correlationKey: 'K', id: 'from-sender' });
    const acknowledged = [
      { kind: 'start', caseId },
      { kind: 'message', id: messageId },
    ];

    await expectNoticed(
      () => world.forgetCases(),
      [/^nothing-lost: Its start was acknowledged/, /^nothing-lost: Message \S+ was acknowledged/],
      { acknowledged },
    );
  });

  test('a cancellation has left the outbox before it reached its case', async () => {
    const caseId = await settled('form');
    const { commandId } = await world.repair(caseId, { type: 'CancelCase' });

    await expectNoticed(emptyOutbox, [/^nothing-lost: .* is neither in its case nor in the outbox/], {
      acknowledged: [{ kind: 'cancel', caseId, commandId }],
    });
  });

  test('so has a hand-in, which needs no journal to be missed', async () => {
    await world.handIn(await settled('form'), 'fill');

    await expectNoticed(emptyOutbox, [/^nothing-lost: The result of task \S+ is not in the outbox/]);
  });

  test('the inbox has a command that never ran', async () => {
    const { commandId } = await world.repair(await settled('form'), { type: 'CancelCase' });

    await expectNoticed(
      () => world.sql('insert into caseline.inbox values ($1)', commandId).then(() => world.settle()),
      [/^nothing-lost: .*\(CancelCase\) is in the inbox, and has left no trace/],
    );
  });

  test('at rest, a command is still on its way', async () => {
    const caseId = await settled('form');

    await expectNoticed(
      () => world.repair(caseId, { type: 'CancelCase' }),
      [/^nothing-lost: .* has not reached its case/],
      atRest,
    );
  });

  test('a message counts as delivered to a case that never took it', async () => {
    const caseId = await settled('form');
    await world.send({ name: 'early', correlationKey: 'K' });

    await expectNoticed(`update caseline.messages set status = 'delivered', reason = null, case_id = '${caseId}'`, [
      /^nothing-lost: Message \S+ counts as delivered/,
    ]);
  });
});

describe('each command changed its case once', () => {
  test('a repeat comes after the inbox has forgotten', async () => {
    await settled('ticker');
    await world.send({ kind: 'signal', name: 'tick' });
    await advanceBroadcasts(world.store, 'tick');
    await world.settle();
    const repeat = () => world.apply(world.commands.slice(-1));
    await repeat();

    await expectNoticed(
      () => world.sql('delete from caseline.inbox').then(repeat),
      [/^applied-once: Command \S+ ran in event 2 and again in 3/],
    );
  });

  test('a message is taken twice, which is right only if it was pruned and sent anew', async () => {
    const caseId = await settled('inbox', 'K');
    const post = () => world.send({ name: 'letter', correlationKey: 'K', id: 'one' }).then(() => world.settle());
    await post();
    await world.sql('delete from caseline.messages');
    await post();

    await expectNoticed(async () => {
      await world.sql(`update caseline.messages set status = 'routed'`);
      const action = { type: 'CheckMail', addresses: [{ kind: 'message', name: 'letter', key: 'K' }] };
      await world.apply([{ id: newId(), caseId, actor: 'admin', lane: 'normal', action }]);
    }, [/^applied-once: Message \S+ was taken in event 3 and again in 4/]);
  });

  test('a task has ended twice', async () => {
    await world.handIn(await settled('form'), 'fill');
    await world.settle();

    await expectNoticed(
      `update caseline.history set steps = steps || jsonb_path_query_array(steps, '$[*] ? (@.type == "TaskCompleted")') #- '{0,evidence}'`,
      [/^applied-once: Task \S+ is completed, and the history tells of its end 2 times/],
    );
  });
});

describe('event numbers have no gaps', () => {
  test.each([
    [2, /^event-numbers: Event 2 is missing/],
    [3, /^event-numbers: It has counted 3 events, and its history has 2/],
  ])('event %i of 3 is gone', async (sequence, violation) => {
    const caseId = await settled('form');
    for (const type of ['PauseCase', 'ResumeCase']) await world.repair(caseId, { type }).then(() => world.settle());
    await world.sql(emptyOutbox);

    await expectNoticed(`delete from caseline.history where sequence = ${sequence}`, [violation]);
  });
});

describe('no stale attempt was accepted', () => {
  test('the attempt number was set back, so the result of a frozen worker passes', async () => {
    const caseId = await settled('job');
    const [frozen] = await world.claim(caseId);
    await world.endLeases(caseId);
    await world.claim(caseId);
    const reportLate = () => world.report(frozen).then(() => world.settle());
    await reportLate();

    await expectNoticed(
      () => world.sql('update caseline.tasks set attempt = 1').then(reportLate),
      [/^attempts: .* attempt 1 of task \S+, after attempt 1 had ended/],
    );
  });

  test('a task was completed by an attempt that is not its last', async () => {
    const [claim] = await world.claim(await settled('job'));
    await world.report(claim);
    await world.settle();

    await expectNoticed('update caseline.tasks set attempt = 2', [/^attempts: .* attempt 1 of .* whose latest is 2/]);
  });
});

describe('no timer fired early or twice', () => {
  test('a firing is an hour older than its due time', async () => {
    await world.wake(await settled('blink'));

    await expectNoticed(`update caseline.history set at = at - interval '1 hour'`, [
      /^timers: Timer "alarm" fired in event 2, 3\d{6} ms early/,
    ]);
  });

  test('a case has taken one firing twice', async () => {
    await world.wake(await settled('blink'));

    await expectNoticed(
      `update caseline.history set steps = steps || jsonb_path_query_array(steps, '$[*] ? (@.type == "TimerFired")')`,
      [/^timers: Timer "alarm" fired in event 2 for the second time/],
    );
  });

  test('one due time has started two cases', async () => {
    const fire = () => fireStartTimer(world.store, { type: 'dawn', startId: 'start' });
    await fire();
    await fire();

    await expectNoticed(
      () => world.sql('update caseline.start_timers set due_at = last_due_at').then(fire),
      [/^timers: Timer "start" fired in event 1 for the second time/],
    );
  });
});

describe('one task at a time has worked on each case', () => {
  test('a task at work has lost the lock', async () => {
    await world.claim(await settled('job'));

    await expectNoticed('update caseline.tasks set locked_at = null', [/^case-lock: .* is at work without the lock/]);
  });
});

describe('the lists agree with the cases', () => {
  const wrong = /^lists: The lists say of it what its history does not/;

  test.each([
    ['a wrong type', `update caseline.listed_cases set type = 'job'`, [wrong]],
    ['a missing task', 'delete from caseline.listed_tasks', [wrong]],
    ['a case that never was', `update caseline.listed_tasks set case_id = '${newId()}'`, [wrong, /does not exist/]],
  ])('%s is a fault even beside live work', async (_, plant, violations) => {
    await settled('form');

    await expectNoticed(() => world.store.lists.query(plant), violations);
  });

  test('a case that is missing or behind is a fault only at rest', async () => {
    const caseId = await settled('form');

    await expectNoticed(
      () => world.take(caseId, 'fill').then(() => world.start('form')),
      [/^lists: The lists have not heard of its latest event/, /^lists: The lists do not have it/],
      atRest,
    );
    expect((await verify(world.store)).ok).toBe(true);
  });
});

describe('every case has ended, waits on something real, or shows an incident', () => {
  test.each([
    ['nap', 'delete from caseline.timers', /token at "alarm" has no timer/],
    ['nap', `update caseline.timers set due_at = due_at + interval '1 day'`, /has no timer for its due time/],
    ['mailbox', 'delete from caseline.subscriptions', /token at "letter" has no subscription/],
    ['job', 'delete from caseline.tasks', /token at "work" has no task/],
    ['job', `update caseline.tasks set status = 'failed'`, /has failed, and has no incident/],
    ['job', `update caseline.tasks set status = 'retrying'`, /is retrying for ever/],
    ['job', emptyOutbox, /Task \S+ is not in the outbox/],
    ['queue', emptyOutbox, /continuation at "step" is not in the outbox/],
    ['nap', `update caseline.cases set status = 'cancelled'`, /is cancelled, and still has a timer/],
  ])('%s: %s', async (type, plant, violation) => {
    await world.start(type, {}, 'K');

    await expectNoticed(plant, [new RegExp(`^no-case-stuck: .*${violation.source}`)]);
  });

  test('a command is parked behind a lock that nobody has', async () => {
    const caseId = await settled('form');
    await world.take(caseId, 'fill');
    await world.send({ name: 'note', caseId });
    await world.settle();

    await expectNoticed(`update caseline.parked_commands set reason = 'BEHIND_INCIDENT'`, [
      /^no-case-stuck: .* is parked as BEHIND_INCIDENT, behind nothing/,
    ]);
  });

  test('at rest, a lease has long ended, and no scheduler has come', async () => {
    await world.claim(await settled('job'));

    await expectNoticed(
      `update caseline.tasks set wake_at = '2000-01-01'`,
      [/^no-case-stuck: .*woken at 2000/],
      atRest,
    );
  });

  test('at rest, a gateway waits for a path that was not taken', async () => {
    const [claim] = await world.claim(await settled('either'));

    await expectNoticed(
      () => world.report(claim).then(() => world.settle()),
      [/^no-case-stuck: It waits at the gateway "join"/],
      atRest,
    );
  });
});

test('a verdict counts every fault over all pages, and shows only the first few', async () => {
  await world.startMany('nap', 520);

  const verdict = await expectNoticed('delete from caseline.timers', Array(5).fill(/has no timer/));

  expect(describeVerdict(verdict)).toMatch(
    /^FAILED no-case-stuck .*\(cases: 520\)\n(.*\n){5} +And 515 more.\n +Fix: /m,
  );
});
