import { spawnSync } from 'node:child_process';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { PermanentFailure } from '../../sdk/index.js';
import { model } from '../engine/model-builder.js';
import { Api, taskPath } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startTwoTenants } from '../support/embedded.js';
import { metricsToken, scrape, testWithPrometheus } from '../support/monitoring.js';
import { until } from '../support/until.js';

const tasks = { pay: () => ({}), fail: () => Promise.reject(new PermanentFailure('Broken')) };
const { acme, globex, stop } = await startTwoTenants({ tasks }, metricsToken);
afterAll(stop);
const { api } = acme;

const scrapeWhen = (condition) => until(() => scrape(api.url), condition);
const cli = (tenant, ...args: string[]) => runCli(args, { CASELINE_URL: api.url, CASELINE_TOKEN: tenant.api.token });

async function run(type: string, topic: string) {
  await api.deploy(model(type).serviceTask('work', { 'camunda:topic': topic }).end());
  return api.start(type);
}

test("the metrics token gets every tenant's metrics and nothing else, and an admin only their own", async () => {
  const namespacesIn = ({ text }) => [...new Set(text.match(/(?<=namespace=")\w+/g))];
  const prometheus = new Api(api.url, metricsToken.CASELINE_METRICS_TOKEN);

  expect(namespacesIn(await scrape(api.url))).toEqual(['acme', 'globex']);
  expect(namespacesIn(await scrape(api.url, globex.api.token))).toEqual(['globex']);
  expect((await prometheus.call('GET', '/v1/status')).status).toBe(401);
  expect((await fetch(`${api.url}/metrics`)).status).toBe(401);
});

test('a scope that does not exist is refused, with or without a token', async () => {
  expect((await fetch(`${api.url}/readyz?scope=pod`)).status).toBe(400);
  expect((await api.call('GET', '/readyz?scope=pod')).status).toBe(400);
});

test("a made-up key does not get a tenant's readiness", async () => {
  const stranger = new Api(api.url, `clk_globex_${'a'.repeat(43)}`);
  const statusFor = async (caller) => (await caller.call('GET', '/readyz')).status;
  await globex.store.db.query('alter table caseline.migrations rename to hidden');
  onTestFinished(async () => {
    await globex.store.db.query('alter table caseline.hidden rename to migrations');
    // A look is kept for a moment, and the next tests would be shown this one.
    await until(async () => (await statusFor(globex.api)) === 200);
  });

  await until(async () => (await statusFor(globex.api)) === 503);

  expect([await statusFor(stranger), await statusFor(api)]).toEqual([200, 200]);
});

test('handlers, deliveries and answers are counted for their own tenant', async () => {
  await api.completed((await run('paying', 'pay')).id);

  const { value } = await scrape(api.url);

  const calls = (namespace: string) => value('handler_duration_seconds_count', { namespace, task_type: 'pay' });
  expect([calls('acme'), calls('globex')]).toEqual([1, 0]);
  expect(value('commit_to_consume_seconds_count', { group: 'acme.workers.backend', lane: 'normal' })).toBe(1);
  expect(value('commit_to_consume_seconds_bucket', { group: 'acme.workers.backend', le: '300' })).toBe(1);
  expect(value('http_requests_total', { namespace: 'acme', status: '2xx' })).toBeGreaterThan(2);
});

test('work that is stuck shows in the metrics, and doctor names it with its fix', async () => {
  await run('failing', 'fail');
  await run('unknown', 'nobody-has-this');
  await api.deploy(model('form').userTask('fill').end());
  const held = await api.run('form');
  await api.post(taskPath(held, 'fill', 'start'));
  await acme.store.db.query(`update caseline.tasks set locked_at = now() - interval '3 hours' where case_id = $1`, [
    held.id,
  ]);
  await api.post('/v1/task-types/pay/pause');
  await api.deploy(model('yearly').startsOn({ date: '2999-01-01T00:00:00Z' }).end());
  await acme.store.db.query(`update caseline.start_timers set failure = '{"message": "It cannot start."}'`);

  const { value } = await scrapeWhen(({ value }) => value('finding', { namespace: 'acme' }) === 5);
  const [doctor, other] = await Promise.all([cli(acme, 'doctor'), cli(globex, 'status', '--json')]);

  expect([value('incidents_open'), value('tasks_unserved'), value('ready')]).toEqual([1, 1, 2]);
  expect(value('handler_duration_seconds_count', { outcome: 'failed' })).toBe(1);
  expect(value('lock_age_seconds', { holder: 'person' })).toBeGreaterThanOrEqual(3 * 3600);
  expect(value('lock_age_seconds', { holder: 'incident' })).toBeGreaterThan(0);
  expect(doctor.code).toBe(2);
  expect(doctor.stdout.match(/^\w+ [A-Z_]+(?=:)/gm)).toEqual([
    'fault TASKS_UNSERVED',
    'fault START_FAILING',
    'fault INCIDENTS_OPEN',
    'warning LOCK_HELD_LONG',
    'warning PAUSED',
  ]);
  expect(doctor.stdout).toContain('1 of "nobody-has-this".\n  Fix: Add it to "tasks"');
  expect(doctor.stdout).toContain(`A person has held case ${held.id} for 3 h.`);
  expect(other.code).toBe(0);
  expect(JSON.parse(other.stdout)).toMatchObject({ namespace: 'globex', verdict: 'healthy', findings: [] });
});

testWithPrometheus("a scrape follows Prometheus' conventions", async () => {
  const { text } = await scrape(api.url);

  const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input: text, encoding: 'utf8' });

  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(text.match(/^(?!#|caseline_).+/gm)).toBeNull();
});
