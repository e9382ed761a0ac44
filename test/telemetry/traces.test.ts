import { trace } from '@opentelemetry/api';
import { afterAll, expect, test } from 'vitest';
import { PermanentFailure } from '../../sdk/index.js';
import { model } from '../engine/model-builder.js';
import { taskPath, waiting } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { keptLog } from '../support/kept-log.js';
import { named, namesOf, newTrace, openReceiver } from '../support/otlp-receiver.js';
import { until } from '../support/until.js';
import { exportWith } from './exporting.js';

const tasks = {
  work: ({ traceparent }) => ({ traceparent }),
  instrumented: () => trace.getTracer('project').startSpan('own query').end(),
  flaky({ attempt, dossier, logger }) {
    logger.info('Trying.');
    if (attempt === 1) throw new Error(`No account ${dossier.iban}`);
  },
  broken({ dossier }) {
    if (!dossier.isMended) throw new PermanentFailure('Broken');
  },
};
const receiver = await openReceiver();
const exporting = await exportWith(receiver.env);
const { log, lines } = keptLog('info');
const { api, store, stop } = await startEmbedded({ tasks }, {}, log);
afterAll(async () => {
  await stop();
  await exporting.stop();
  await receiver.close();
});

const hop = (topic: string) => [`send caseline.${topic}`, `process caseline.${topic}`];
const toHandler = (taskType: string) => [...hop('tasks.backend'), `handle ${taskType}`];
const namesFrom = async (caller, name: string) => namesOf(await receiver.pathFrom(caller, named(name)));
const inCase = (id: string, name: string) => (span) => span.name === name && span.attributes['caseline.case.id'] === id;

async function traced(path: string, body: object = {}, headers: object = waiting) {
  const caller = newTrace();
  return { caller, found: await api.post(path, body, { ...headers, ...caller.headers }) };
}

test("a handler's own spans nest under its span, and it is told the header to pass on", async () => {
  await api.deploy(model('nested').serviceTask('work').serviceTask('instrumented').userTask('rest'));

  const { caller, found } = await traced('/v1/cases', { type: 'nested' });

  const path = await receiver.pathFrom(caller, named('own query'));
  expect(namesOf(path).slice(-2)).toEqual(['handle instrumented', 'own query']);
  expect(found.dossier.traceparent).toBe(`00-${caller.traceId}-${path.find(named('handle work')).spanId}-01`);
});

test('a retry follows from the attempt that failed, which shows a code and no data', async () => {
  await api.deploy(model('retried').serviceTask('flaky').end());

  const { caller, found } = await traced('/v1/cases', { type: 'retried', dossier: { iban: 'NL91ABNA' } });

  const path = await receiver.pathFrom(caller, ({ attributes }) => attributes['caseline.task.attempt'] === 2);
  expect(namesOf(path)).toEqual(['POST /v1/cases', ...toHandler('flaky'), 'wake task', ...toHandler('flaky')]);
  expect(path[3]).toMatchObject({ status: { code: 2 }, attributes: { 'error.type': 'HANDLER_FAILED' } });
  expect(JSON.stringify(receiver.spans)).not.toContain('NL91ABNA');
  const logged = lines.map((line) => JSON.parse(line)).filter(({ caseId }) => caseId === found.id);
  expect(logged.map(({ msg, traceId }) => [msg, traceId])).toEqual(
    ['Trying.', 'A task failed.', 'Trying.'].map((msg) => [msg, caller.traceId]),
  );
});

test("what follows a person's step, or an operator's retry, is in the trace of that request", async () => {
  await api.deploy(model('reviewed').userTask('review').serviceTask('broken').end());
  const started = await api.run('reviewed');

  const handedIn = await traced(taskPath(started, 'review', 'complete'));
  const retried = await traced(`/v1/incidents/${handedIn.found.incidents[0].id}/retry`);

  const onward = [...hop('commands'), ...toHandler('broken')];
  expect(await namesFrom(handedIn.caller, 'handle broken')).toEqual(['POST /v1/tasks/:id/complete', ...onward]);
  expect(await namesFrom(retried.caller, 'handle broken')).toEqual(['POST /v1/incidents/:id/retry', ...onward]);
});

test('a parked message goes on in its own trace, and links to the request that freed it', async () => {
  const locked = model('locked').userTask('review').catchEvent('reply', { message: 'reply' }).serviceTask('work');
  await api.deploy(locked);
  const started = await api.run('locked');
  await api.post(taskPath(started, 'review', 'start'));

  const sent = await traced('/v1/messages', { name: 'reply', caseId: started.id });
  const freeing = await traced(taskPath(started, 'review', 'complete'));

  const path = await receiver.pathFrom(sent.caller, named('handle work'));
  expect(namesOf(path)).toEqual(['POST /v1/messages', ...hop('commands'), 'run parked command', ...toHandler('work')]);
  expect(path[3].links).toMatchObject([{ traceId: freeing.caller.traceId }]);
});

test('a message that finds its case by a key keeps its trace, unless it was buffered for over an hour', async () => {
  await api.deploy(model('keyed').catchEvent('paid', { message: 'paid' }).serviceTask('work'));
  await api.run('keyed', {}, { businessKey: 'soon' });
  const soon = await traced('/v1/messages', { name: 'paid', correlationKey: 'soon' });
  const early = await traced('/v1/messages', { name: 'paid', correlationKey: 'late' }, {});
  await store.db.query(`update caseline.messages set received_at = now() - interval '61 minutes'`);
  const { id } = await api.run('keyed', {}, { businessKey: 'late' });

  expect(await namesFrom(soon.caller, 'handle work')).toEqual([
    'POST /v1/messages',
    'take message',
    ...toHandler('work'),
  ]);
  const [top] = await receiver.pathFrom({}, inCase(id, 'handle work'));
  expect(top.name).toBe('take message');
  expect(top.links.map(({ traceId }) => traceId)).toContain(early.caller.traceId);
});

test('a signal keeps its trace', async () => {
  await api.deploy(model('alarmed').catchEvent('alarm', { signal: 'alarm' }).serviceTask('work'));
  await api.run('alarmed');

  const { caller } = await traced('/v1/signals', { name: 'alarm' }, {});

  expect(await namesFrom(caller, 'handle work')).toEqual([
    'POST /v1/signals',
    ...hop('commands'),
    ...toHandler('work'),
  ]);
});

test('a timer begins a trace, and so does a request whose header is malformed', async () => {
  await api.deploy(model('timed').catchEvent('pause', { duration: 'PT0.01S' }).serviceTask('work'));

  const { id } = await api.post('/v1/cases', { type: 'timed' }, { traceparent: '00-nonsense' });

  expect(namesOf(await receiver.pathFrom({}, inCase(id, 'handle work')))).toEqual(['fire timer', ...toHandler('work')]);
  const toEvent = await receiver.pathFrom({}, inCase(id, 'send caseline.case-events'));
  expect(namesOf(toEvent)).toEqual(['POST /v1/cases', 'send caseline.case-events']);
});

test('a transaction that is rolled back leaves no span of a sending', async () => {
  await api.deploy(model('jinxed').serviceTask('work'));
  await store.db.query(`alter table caseline.cases add constraint no_jinx check (type <> 'jinxed')`);
  const { traceId, headers } = newTrace();

  await api.call('POST', '/v1/cases', { type: 'jinxed' }, headers);

  const spans = await until(
    () => receiver.spans.filter((span) => span.traceId === traceId),
    (spans) => spans.some(named('POST /v1/cases')),
  );
  expect(spans).toMatchObject([{ status: { code: 2 }, attributes: { 'http.response.status_code': 500 } }]);
  expect(JSON.parse(lines.at(-1))).toMatchObject({ msg: 'A request failed.', traceId });
});

test('nor does a try that has lost a race', async () => {
  await api.deploy(model('raced').serviceTask('work'));
  await store.db.query('create sequence caseline.tries');
  await store.db.query(`create function caseline.lose_once() returns trigger language plpgsql as $$ begin
    if nextval('caseline.tries') = 1 then raise deadlock_detected; end if; return new; end $$`);
  await store.db.query(`create trigger race before insert on caseline.cases
    for each row when (new.type = 'raced') execute function caseline.lose_once()`);

  const { caller } = await traced('/v1/cases', { type: 'raced' });

  await receiver.pathFrom(caller, named('handle work'));
  const ofTrace = receiver.spans.filter(({ traceId }) => traceId === caller.traceId);
  expect(ofTrace.filter(named('send caseline.tasks.backend'))).toHaveLength(1);
});
