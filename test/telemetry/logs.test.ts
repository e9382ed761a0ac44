import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { terminalLog } from '../../cli/log.js';
import { newId } from '../../store/ids.js';
import { addToOutbox } from '../../store/outbox.js';
import { model } from '../engine/model-builder.js';
import { taskPath, waiting } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { keptLog } from '../support/kept-log.js';
import { newTrace } from '../support/otlp-receiver.js';
import { until } from '../support/until.js';

const [token, iban] = ['s3cret-of-the-bank', 'NL91ABNA0417164300'];
const tasks = {
  async pay({ logger, credentials }) {
    logger.info('Paying.', { caseId: 'another', amount: 3 });
    const refusal = new Error(`Refused ${(await credentials('bank')).authorization}`);
    logger.warn('The bank is busy.', Object.assign(refusal, { request: { iban } }));
  },
  fail({ dossier }) {
    throw new Error(`No account ${dossier.iban}`);
  },
  peek: ({ traceparent }) => ({ traceparent }),
};
const { log, lines } = keptLog();
const { api, store, stop } = await startEmbedded(
  { tasks, services: { bank: { credentials: 'token' } } },
  { CASELINE_SERVICE_BANK_TOKEN: token, CASELINE_TASK_ATTEMPTS: '2' },
  log,
);
afterAll(stop);

function linesAbout({ id }) {
  for (const kept of [token, iban, api.token]) expect(lines.join('')).not.toContain(kept);
  return lines.map((line) => JSON.parse(line)).filter(({ caseId }) => caseId === id);
}

test("a handler's lines carry its ids, which its details cannot replace", async () => {
  await api.deploy(model('payment').serviceTask('pay').end());

  const found = await api.run('payment', { iban });

  const { taskId } = (await api.steps(found.id)).find(({ type }) => type === 'TaskCreated');
  const ids = { namespace: 'caseline', caseType: 'payment', elementId: 'pay', taskId, taskType: 'pay', attempt: 1 };
  expect(linesAbout(found)).toMatchObject([
    { ...ids, level: 30, msg: 'Paying.', details: { caseId: 'another', amount: 3 } },
    { ...ids, level: 40, msg: 'The bank is busy.', err: { message: expect.stringMatching(/^Refused Bearer /) } },
  ]);
});

test("each failed attempt and each incident is a line with ids and a code, and without the error's text", async () => {
  await api.deploy(model('failing').serviceTask('fail').end());

  const found = await api.run('failing', { iban });

  const [{ id: incidentId, taskId, message }] = found.incidents;
  const ids = { caseType: 'failing', elementId: 'fail', taskId, taskType: 'fail', code: 'HANDLER_FAILED' };
  expect(message).toContain(iban);
  expect(linesAbout(found)).toMatchObject([
    { ...ids, msg: 'A task failed.', attempt: 1 },
    { ...ids, msg: 'A task failed.', attempt: 2 },
    { ...ids, msg: 'An incident was raised.', incidentId },
  ]);
});

test('a request that fails names its case and its task, and not the row that PostgreSQL quotes', async () => {
  await api.deploy(model('form').userTask('fill'));
  const found = await api.run('form');
  await api.post(taskPath(found, 'fill', 'start'));
  await store.db.query('alter table caseline.tasks add constraint no_drafts check (draft is null)');

  const path = taskPath(found, 'fill', 'draft');
  const { headers } = await api.call('POST', path, { dossier: { iban } });

  expect(linesAbout(found)).toMatchObject([
    { msg: 'A request failed.', reqId: headers['x-request-id'], req: { path } },
  ]);
});

test('a command that cannot be read is logged with its case', async () => {
  const id = newId();

  await addToOutbox(store.db, [{ topic: 'caseline.commands', key: id, payload: Buffer.from(iban) }]);

  await until(() => linesAbout({ id }).length > 0);
  expect(linesAbout({ id })).toMatchObject([{ msg: 'A record went to the dead letters.', code: 'UNDECODABLE' }]);
});

test("while no traces are exported, a caller's header is stored nowhere", async () => {
  await api.deploy(model('plain').serviceTask('peek').userTask('rest'));

  const found = await api.post('/v1/cases', { type: 'plain' }, { ...waiting, ...newTrace().headers });

  expect(found.dossier).toEqual({ traceparent: null });
  const stored = `select traceparent from caseline.tasks union select nullif(traceparent, '') from caseline.outbox`;
  expect(await store.db.query(stored)).toEqual([{ traceparent: null }]);
});

test('a terminal is told where the cause of an incident is', () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const log = terminalLog();

  log.warn({ taskId: 'a' }, 'A task failed.');
  log.warn({ incidentId: 'b' }, 'An incident was raised.');

  expect(printed.mock.calls.flat()).toEqual([
    'A task failed. {"taskId":"a"}',
    expect.stringMatching(/^An incident was raised.*\n.*in the console, under Maintenance\.$/),
  ]);
});
