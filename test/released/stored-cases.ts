// The cases that a release leaves waiting in its stored data folder, and how any later one brings them to their ends.
import { decision, dmn, table } from '../decisions/dmn-builder.js';
import { model, multiInstance, NON_INTERRUPTING, rules, text } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { until } from '../support/until.js';

const soon = { duration: 'PT30S' };
const never = { duration: 'P100Y' };
const thrice = (attributes = {}) => multiInstance(attributes, text('loopCardinality', '3'));
const byEvents = (id: string, event) => model(id).catchEvent('wait', event).end();

/** The first run has no handler for `later`, and its `flaky` fails, with no stack that would name a path. */
export const configOf = (handlers: string) =>
  `export default { externalTasks: { outside: {} }, tasks: { quick: () => ({ quick: true }), ${handlers} } };`;
export const firstHandlers = `flaky() { throw Object.assign(new Error('Down'), { stack: '' }); }`;
export const laterHandlers = 'flaky: () => ({ mended: true }), later: () => ({ served: true })';

const models = {
  ended: model('ended').serviceTask('quick').end(),
  person: model('person').userTask('review').end().boundary('late', 'review', never).end('expired'),
  started: model('started').userTask('review').end(),
  paused: byEvents('paused', { message: 'news' }),
  queued: model('queued').serviceTask('later').end(),
  inline: model('inline').inlineTask('quick').inlineTask('later').end(),
  external: model('external').serviceTask('outside').end(),
  failed: model('failed').serviceTask('flaky').end(),
  stretch: model('stretch').expression('compute', '${ready}', 'copy', { 'camunda:asyncBefore': 'true' }).end(),
  receive: model('receive').receiveTask('news').end(),
  signal: byEvents('signal', { signal: 'alarm' }),
  timer: byEvents('timer', soon),
  condition: byEvents('condition', { condition: '${ready}' }),
  cycle: model('cycle')
    .userTask('review')
    .end()
    .boundary('remind', 'review', { cycle: 'R1/PT30S' }, NON_INTERRUPTING)
    .end('reminded'),
  race: model('race')
    .element('eventBasedGateway', 'first')
    .catchEvent('heard', { message: 'news' })
    .end()
    .from('first')
    .catchEvent('silence', never)
    .end('unheard'),
  join: model('join')
    .parallel('fork')
    .serviceTask('quick')
    .parallel('all')
    .end()
    .from('fork')
    .userTask('review')
    .to('all'),
  inclusive: model('inclusive')
    .element('inclusiveGateway', 'fork')
    .task('at-once')
    .element('inclusiveGateway', 'all')
    .end()
    .from('fork')
    .userTask('review')
    .to('all'),
  scope: model('scope')
    .subProcess('inner', (inside) => inside.userTask('review').end('inner-end'))
    .end()
    .eventSubprocess('aside', { signal: 'alarm' }, (inside) => inside.end('noted'), false),
  transaction: model('transaction')
    .subProcess('deal', (inside) => inside.userTask('review').end('off', 'cancel'), {}, '', 'transaction')
    .end()
    .boundary('undone', 'deal', 'cancel')
    .end('called-off'),
  caller: model('caller').call('delegate', 'person').end(),
  parallel: model('parallel').userTask('review', {}, thrice()).end(),
  sequential: model('sequential')
    .userTask('review', {}, thrice({ isSequential: 'true' }))
    .end(),
  saga: model('saga')
    .serviceTask('quick')
    .undoneBy('undo', 'quick')
    .userTask('review')
    .throwEvent('back', { compensate: null })
    .end(),
  phase: model('phase')
    .adHoc('phase-1', (inside) =>
      inside
        .userTask('review')
        .item()
        .userTask('follow-up', rules({ precondition: '= ready' }))
        .milestone('prepared', '= ready'),
    )
    .end(),
  decided: model('decided')
    .userTask('review')
    .element('businessRuleTask', 'price', { 'camunda:decisionRef': 'fee', 'camunda:resultVariable': 'fee' })
    .end(),
};

/** Returns the id of each case, by its type. */
export async function leaveWaiting(api): Promise<Record<string, string>> {
  const fee = table('FIRST', ['area'], ['amount'], ['< 50', '80'], ['-', '120']);
  await api.post('/v1/deployments', dmn('camunda7', decision('fee', fee)));
  for (const each of Object.values(models)) await api.deploy(each);
  const cases = {};
  for (const type of Object.keys(models)) {
    const { id } = await api.start(type, { area: 60 }, { businessKey: type });
    const isPending = ({ kind, elementId, status }) =>
      kind === 'automatic' && elementId !== 'outside' && !/unserved|failed/.test(status);
    cases[type] = await api.caseWhen(id, ({ tasks }) => !tasks.some(isPending));
  }
  const { started, paused, phase, parallel } = cases;
  await api.post(taskPath(started, 'review', 'start'));
  await api.post(taskPath(started, 'review', 'draft'), { dossier: { remark: 'Half done' } });
  await api.post(`/v1/cases/${paused.id}/pause`, {}, waiting);
  await api.message(paused, 'news');
  await api.post(`/v1/cases/${phase.id}/tasks`, { name: 'Ring back' }, waiting);
  await api.post(`/v1/tasks/${taskAt(parallel, 'review').id}/complete`, {}, waiting);
  return Object.fromEntries(Object.entries(cases).map(([type, { id }]) => [type, id]));
}

/** Does whatever each case waits for. Returns how each has ended, by its type. */
export async function bringToEnd(api, ids: Record<string, string>) {
  await until(async () => (await api.get('/v1/timers')).items.every(({ dueAt }) => dueAt > '2100'));
  await api.post(`/v1/cases/${ids.paused}/resume`, {}, waiting);
  await api.post('/v1/signals', { name: 'alarm' });
  await until(async () => (await api.story({ id: ids.scope }, /ElementCompleted/)).some((line) => /noted/.test(line)));
  for (const type of ['receive', 'race']) await api.message({ id: ids[type] }, 'news');
  for (const type of ['condition', 'phase', 'stretch']) {
    await api.post(`/v1/cases/${ids[type]}/edit`, { dossier: { ready: true } }, waiting);
  }
  for (const { id } of (await api.get('/v1/incidents')).items) await api.post(`/v1/incidents/${id}/retry`);
  const order = { workerId: 'one', maxTasks: 1, topics: [{ topicName: 'outside', lockDuration: 60_000 }] };
  const [fetched] = await api.post('/engine-rest/external-task/fetchAndLock', order);
  await api.post(`/engine-rest/external-task/${fetched.id}/complete`, { workerId: 'one' });

  const endings = {};
  for (const [type, id] of Object.entries(ids)) {
    const forPerson = ({ tasks }) => tasks.find(({ kind }) => kind === 'user');
    const next = () => api.caseWhen(id, (found) => found.status !== 'active' || forPerson(found));
    let found = await next();
    for (; found.status === 'active'; found = await next()) await api.complete(found, forPerson(found).elementId);
    const passed = (await api.steps(id)).filter((step) => step.type === 'ElementCompleted');
    endings[type] = {
      status: found.status,
      dossier: found.dossier,
      passed: passed.map((step) => step.elementId).sort(),
    };
  }
  return endings;
}
