import { expect, test } from 'vitest';
import { extensions, model, multiInstance, NON_INTERRUPTING, tag } from '../engine/model-builder.js';
import { taskAt } from '../support/api.js';
import { asking, counting, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { until } from '../support/until.js';

describeOnStack('BPMN on the real stack', () => {
  const shared = sharedNamespace({}, testProject, 'api');

  test('a booking saga compensates on cancel, in reverse order, each step with its own data', async () => {
    const { ns, api } = shared;
    await serveForTest(ns, 'processor,worker');
    const undo = (pool: string) =>
      ['serviceTask', { 'camunda:type': 'external', ...asking, 'caseline:pool': pool }] as const;
    const eachNight = multiInstance({
      isSequential: 'true',
      'camunda:collection': 'nights',
      'camunda:elementVariable': 'night',
    });
    const book = (inside) =>
      inside
        .serviceTask('flight', asking)
        .undoneBy('cancelFlight', 'flight', ...undo('dmz'))
        .serviceTask('hotel', asking, eachNight)
        .undoneBy('cancelHotel', 'hotel', ...undo('backend'))
        .userTask('pay')
        .end('paid')
        .boundary('declined', 'pay', { error: 'DECLINED' })
        .end('giveUp', 'cancel');
    const trip = model('trip').subProcess('booking', book, {}, '', 'transaction').end();
    await api.deploy(trip.boundary('cancelled', 'booking', 'cancel').userTask('apologise'));
    ns.board.handler = ({ undoes, dossier, attempt }) => {
      if (undoes?.variables.night === 'Sat' && attempt === 1) throw new Error('The hotel does not answer.');
      return undoes ? {} : { reference: `${dossier.night ?? 'flight'}-ref` };
    };

    const booked = await api.run('trip', { nights: ['Fri', 'Sat'] });
    await api.post(`/v1/tasks/${taskAt(booked, 'pay').id}/throw-error`, { code: 'DECLINED' });

    await api.caseWhen(booked.id, (found) => taskAt(found, 'apologise'));
    expect(ns.board.calls.flatMap(({ undoes }) => undoes?.variables.reference ?? [])).toEqual([
      'Sat-ref',
      'Sat-ref',
      'Fri-ref',
      'flight-ref',
    ]);
  });

  test('a timer, a cycle and a timer start that came due during downtime each fire once, among three processors', async () => {
    const { ns, api } = shared;
    const waiting = model('waits').parallel('fork').catchEvent('once', { duration: 'PT1M' }).userTask('after');
    await api.deploy(
      waiting
        .from('fork')
        .userTask('form')
        .boundary('often', 'form', { cycle: 'R/PT25M' }, NON_INTERRUPTING)
        .userTask('remind'),
    );
    const cycle = tag('timerEventDefinition', {}, tag('timeCycle', {}, 'R/PT25M'));
    await api.deploy({ xml: () => model('regular').userTask('report').xml().replace('</startEvent>', `${cycle}$&`) });
    const { id } = await api.start('waits');

    await letAnHourPass(ns);
    await Promise.all([1, 2, 3].map(() => serveForTest(ns, 'processor')));

    const due = (table: string) => ns.count(`caseline.${table} where due_at <= now()`);
    await until(async () => (await due('timers')) + (await due('start_timers')) === 0);
    const { tasks } = await api.get(`/v1/cases/${id}`);
    expect(tasks.map(({ elementId }) => elementId)).toEqual(['form', 'after', 'remind']);
    expect((await api.get('/v1/cases?type=regular')).items).toHaveLength(1);
  });

  test('a multi-instance of several windows collects each result once and by index, though its worker is killed', async () => {
    const { ns, api } = shared;
    const [worker] = await Promise.all([serveForTest(ns, 'worker'), serveForTest(ns, 'processor')]);
    const loop = {
      inputCollection: '= items',
      inputElement: 'count',
      outputCollection: 'results',
      outputElement: '= count',
    };
    await api.deploy(
      model('many')
        .serviceTask('each', counting, multiInstance({}, extensions(tag('zeebe:loopCharacteristics', loop))))
        .end(),
    );
    const items = Array.from({ length: 400 }, (_, index) => 2 * index);

    const { id } = await api.start('many', { items });
    const tasks = (condition = 'true') => ns.count(`caseline.tasks where case_id = $1 and ${condition}`, [id]);
    await until(() => tasks(`status = 'completed'`));
    await worker.stop('SIGKILL');
    expect(await tasks('ended_at is null')).toBeLessThanOrEqual(100);
    expect(await tasks(`status = 'completed'`)).toBeLessThan(items.length);
    await serveForTest(ns, 'worker');

    expect((await api.completed(id)).dossier.results).toEqual(items.map((item) => item + 1));
    expect(await tasks()).toBe(items.length);
  });
});

/** Moves every stored time of a timer an hour back, in its row and in its case. */
async function letAnHourPass(ns) {
  const earlier = (json) => JSON.stringify(json).replace(/\b1\d{12}\b/g, (time) => `${Number(time) - 3_600_000}`);
  for (const { id, process } of await ns.db.query('select id, process from caseline.cases')) {
    await ns.db.query('update caseline.cases set process = $2::jsonb where id = $1', [id, earlier(process)]);
  }
  for (const { type, cycle } of await ns.db.query('select type, cycle from caseline.start_timers')) {
    await ns.db.query('update caseline.start_timers set cycle = $2::jsonb where type = $1', [type, earlier(cycle)]);
  }
  for (const table of ['timers', 'start_timers'])
    await ns.db.query(`update caseline.${table} set due_at = due_at - interval '1 hour'`);
}
