import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { admin } from '../../../store/callers.js';
import { requestRepair } from '../../../store/cases/repairs.js';
import { startCase } from '../../../store/cases/start-case.js';
import { deploy } from '../../../store/deployments.js';
import { send as sendEvent } from '../../../store/messages/post.js';
import { pauseType, resumeType } from '../../../store/pauses.js';
import { onCase } from '../../../store/requests.js';
import { userTaskOf } from '../../../store/tasks/access.js';
import { requestEscalation } from '../../../store/tasks/escalations.js';
import { handInTask, releaseTask, renewLease, startTask } from '../../../store/tasks/user-tasks.js';
import { readCase } from '../../../store/views/cases.js';
import {
  ASYNC_BEFORE,
  extensions,
  listener,
  model,
  multiInstance,
  NON_INTERRUPTING,
  NOT_EXCLUSIVE,
  text,
} from '../../engine/model-builder.js';
import { describeOnStack, stackSettings } from '../../support/stack.js';
import { anyViolation } from './invariants.js';
import { seeded, World } from './world.js';

/** `RANDOM_SEEDS=200 npx vitest run random` searches further. */
const seeds = Array.from({ length: Number(process.env.RANDOM_SEEDS ?? 3) }, (_, index) => index + 1);
const movesPerSeed = 600;
const lanes = ['normal', 'bulk'];

const tangle = model('tangle').parallel('fork').userTask('review').exclusive('check').when('${ok}').userTask('sign');
tangle.boundary('withdrawn', 'review', { message: 'withdraw' }).serviceTask('refund');
tangle.from('fork').serviceTask('charge').inlineTask('book').inlineTask('mail');
tangle.boundary('stopped', 'charge', { message: 'stop' }).userTask('call');
tangle.boundary('declined', 'charge', { error: 'NO' }).end('refused');
tangle.boundary('nudged', 'charge', { message: 'nudge' }, NON_INTERRUPTING).serviceTask('remind');
tangle.from('fork').serviceTask('score', { 'caseline:lock': 'none' }).receiveTask('photo');
tangle.task('later', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE }).serviceTask('archive', { 'camunda:jobPriority': '-1' });
tangle.from('fork').catchEvent('due', { duration: 'PT0S' }).userTask('audit');

const twice = multiInstance({}, text('loopCardinality', '2'));
const undo = ['serviceTask', { 'camunda:type': 'external', 'camunda:topic': 'undo' }] as const;
const saga = model('saga').parallel('fork').serviceTask('beside').from('fork');
const stage = (inside) => {
  inside
    .serviceTask('eachOrder', {}, twice)
    .undoneBy('undoOrder', 'eachOrder', ...undo)
    .userTask('eachVote', {}, twice);
  inside.throwEvent('back', { compensate: null });
  inside.boundary('helped', 'eachVote', { escalation: 'HELP' }, NON_INTERRUPTING).inlineTask('page');
  inside.boundary('nudged', 'eachOrder', { message: 'nudge' }, NON_INTERRUPTING).serviceTask('remind');
};
saga.subProcess('stage', stage, {}, extensions(listener('end', { class: 'mail' }))).userTask('close');
saga.boundary('stopped', 'stage', { message: 'stop' }).serviceTask('refund');

const pausable = [
  { scope: 'case-type', name: 'tangle' },
  { scope: 'task-type', name: 'charge' },
  { scope: 'task-type', name: 'mail' },
];
const completed = (error?) => ({ kind: 'completed', result: { variables: {}, error }, callbacks: [] });
const failed = (permanent: boolean) => ({ kind: 'failed', failure: { code: 'X', message: '', fix: '' }, permanent });

const atTask = (world, { id, caseId }, act, caller = admin) =>
  world.request(onCase(caseId, (file) => act({ file, task: userTaskOf(file, id), caller })));
const repair = (world, { id }, type: string, more = {}) =>
  world.request(requestRepair('operator', id, { type, ...more }));
const send = (world, { id }, name: string, by = 'caseId') =>
  world.request(sendEvent('system', { kind: 'message', [by]: id, name, payload: {}, ttlMs: 600_000 }));

async function activeCases(world) {
  const rows = await world.sql(`select id from caseline.cases where status = 'active' order by id`);
  return rows.map(({ id }) => id);
}

/** Everything that can happen next, each with its weight. Many do not fit the case, and are refused. */
function movesFor(world, { below, oneIn, pick }, found) {
  const task = pick(found.tasks);
  const form = pick(found.tasks.filter(({ kind }) => kind === 'user'));
  const person = { ...admin, user: pick(['a', 'a', 'b']) };
  const claim = pick(world.claims);
  const incident = pick(found.incidents);
  const parked = pick(found.parked);
  const outcome = async () =>
    pick([
      completed(),
      completed(),
      completed(),
      completed({ code: 'NO' }),
      failed(false),
      failed(true),
      { kind: 'returned' },
    ]);
  return [
    [24, () => world.process(oneIn(4) ? 'bulk' : 'normal', 1 + below(4), !oneIn(5))],
    [16, () => world.claim(oneIn(4) ? 'bulk' : 'normal', 1 + below(4), !oneIn(5))],
    [14, () => claim && world.finish(claim, outcome)],
    [6, () => form && atTask(world, form, startTask, person)],
    [6, () => form && atTask(world, form, (at) => handInTask(at, { variables: oneIn(3) ? {} : { ok: true } }), person)],
    [2, () => form && atTask(world, form, pick([releaseTask, renewLease]), person)],
    [2, () => form && atTask(world, form, (at) => requestEscalation(at, 'HELP', {}), person)],
    [6, () => send(world, found, pick(['withdraw', 'stop', 'nudge', 'photo']), pick(['caseId', 'correlationKey']))],
    [4, () => world.passTime(found.id)],
    [4, () => world.schedule()],
    [3, () => incident && repair(world, found, 'RetryIncident', { incidentId: incident.id })],
    [2, () => task && repair(world, found, pick(['ReopenTask', 'SupplyResult']), { taskId: task.id, variables: {} })],
    [1, () => parked && repair(world, found, 'DiscardCommand', { commandId: parked.id })],
    [3, () => repair(world, found, pick(['UnlockCase', 'PauseCase', 'ResumeCase', 'ResumeCase']))],
    [1, () => repair(world, found, oneIn(3) ? 'CancelCase' : 'EditDossier', { variables: { ok: true } })],
    [2, () => world.request((oneIn(4) ? pauseType : resumeType)('operator', pick(pausable)))],
  ].flatMap(([weight, move]) => Array(weight).fill(move));
}

/** With no more faults, and people and operators who do their work, every case must end. Nobody unlocks or reopens. */
async function runToTheEnd(world) {
  world.claims = [];
  for (const target of pausable) await world.request(resumeType('operator', target));
  for (let round = 0; round < 30; round++) {
    await world.passTime();
    for (let moved = 1; moved > 0; ) {
      moved = await world.schedule();
      for (const lane of lanes) moved += (await world.process(lane, 100)) + (await world.claim(lane, 100));
      for (const claim of world.claims) await world.finish(claim, async () => completed());
      moved += (await world.sql(`select from caseline.outbox where topic not like '%case-events'`)).length;
    }
    const active = await activeCases(world);
    if (active.length === 0) return;
    for (const id of active) {
      const found = await readCase(world.store.db, id);
      if (found.pausedBy) await repair(world, found, 'ResumeCase');
      await repair(world, found, 'EditDossier', { variables: { ok: true } });
      for (const incident of found.incidents) await repair(world, found, 'RetryIncident', { incidentId: incident.id });
      for (const task of found.tasks) await atTask(world, task, (at) => handInTask(at, { variables: {} }));
      if (found.subscriptions.some(({ name }) => name === 'photo')) await send(world, found, 'photo');
    }
  }
}

describeOnStack('random commands, claims, expiries and crashes', () => {
  test.each(seeds)('leave no lock without a holder, lose no command and strand no task (seed %i)', async (seed) => {
    const namespace = `t_${randomBytes(4).toString('hex')}`;
    const world = await World.open(stackSettings.CASELINE_DATABASE_URL, namespace);
    onTestFinished(() =>
      world
        .sql(`drop schema ${namespace}, "${world.store.lists.namespace}" cascade`)
        .then(() => world.store.db.close()),
    );
    const files = [tangle, saga].map((each) => ({ name: each.id, bytes: Buffer.from(each.xml()) }));
    await world.request(await deploy(world.store, files, 'admin'));
    const random = seeded(seed);

    for (let move = 0; move < movesPerSeed; move++) {
      const active = await activeCases(world);
      if (active.length < 3)
        await world.request(
          startCase({ actor: 'admin', lane: random.pick(lanes) }, { type: random.pick(['tangle', 'saga']) }),
        );
      else {
        const act = random.pick(movesFor(world, random, await readCase(world.store.db, random.pick(active))));
        world.crash = random.oneIn(12) ? random.pick(['before', 'after']) : undefined;
        await act()?.catch((error) => expect(error.message).toContain('Crashed.'));
        world.crash = undefined;
      }
      expect(await world.sql(anyViolation), `after move ${move}`).toEqual([]);
    }
    await runToTheEnd(world);

    expect(await Promise.all((await activeCases(world)).map((id) => readCase(world.store.db, id)))).toEqual([]);
    expect(await world.sql(anyViolation)).toEqual([]);
    const steps = (await world.sql('select jsonb_array_elements(steps) as step from caseline.history')).map(
      ({ step }) => step,
    );
    const count = (type: string) => steps.filter((step) => step.type === type).length;
    // Each message and each accepted result has met exactly one end.
    const sent = (type: string) => [...world.commands.values()].filter(({ action }) => action.type === type);
    const dropped = new Set(
      steps.filter(({ type }) => /Command(Refused|Discarded)/.test(type)).map(({ commandId }) => commandId),
    );
    const fates = (await world.sql('select status from caseline.messages')).map(({ status }) => status);
    expect(count('MessageReceived')).toBe(fates.filter((status) => status === 'delivered').length);
    expect(fates).not.toContain('routed');
    const ends = new Map(
      await world
        .sql('select id, status from caseline.tasks')
        .then((rows) => rows.map(({ id, status }) => [id, status])),
    );
    const cancelled = new Set(
      (await world.sql(`select id from caseline.cases where status = 'cancelled'`)).map(({ id }) => id),
    );
    const kept = sent('CompleteTask').filter(({ id, caseId }) => !dropped.has(id) && !cancelled.has(caseId));
    expect(kept.filter(({ action }) => !/completed|errored/.test(ends.get(action.taskId)))).toEqual([]);
    expect(count('CommandParked')).toBeGreaterThan(5);
  });
});
