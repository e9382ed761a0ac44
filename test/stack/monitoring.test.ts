import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Connect } from '../../connectors/index.js';
import { model } from '../engine/model-builder.js';
import {
  alerts,
  dashboardQueries,
  metricsToken,
  scrape,
  startPrometheus,
  testWithPrometheus,
} from '../support/monitoring.js';
import {
  bareNamespace,
  counting,
  freshNamespace,
  resultsAsCommands,
  serveForTest,
  sharedNamespace,
} from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { tapBefore } from '../support/tap.js';
import { until } from '../support/until.js';
import { deleteTopics, dropSlot } from './recovery/disasters.js';

const settingsFor = (relay: string) => ({ ...metricsToken, CASELINE_RELAY: relay, CASELINE_PARTITIONS: '1' });
const oneStep = model('step').serviceTask('count', counting).end();

/** Warnings are left out: some are about the stack itself. */
async function ask(ns, command: string, env = {}) {
  const { code, stdout, output } = await ns.cli([command, '--json'], env);
  expect(stdout, output).toMatch(/^{/);
  const report = JSON.parse(stdout);
  const findings = report.findings.filter(({ severity }) => severity !== 'warning');
  return { ...report, code, findings, codes: findings.map((finding) => finding.code) };
}

/** As a stranger sees it. */
async function probe({ url }, query = '') {
  const response = await fetch(`${url}/readyz${query}`);
  return { ...(await response.json()), status: response.status };
}

const untilReady = (api) => until(async () => (await probe(api)).status === 200);
const untilUnready = (api, code: string) =>
  until(
    () => probe(api),
    ({ findings }) => findings?.includes(code),
  );

describeOnStack('monitoring under Debezium', () => {
  const shared = sharedNamespace({ ...settingsFor('debezium'), ...resultsAsCommands });

  testWithPrometheus('Prometheus has every metric of the alerts, and data for every panel', async () => {
    const { ns, api } = shared;
    await api.deploy(oneStep);
    await api.run('step');
    await api.post('/v1/task-types/count/pause');
    const query = await startPrometheus(api.url);

    for (const expr of dashboardQueries(ns.name))
      await until(
        async () => ({ expr, found: await query(expr) }),
        ({ found }) => found.length > 0,
      );
    // Only what goes wrong has these codes.
    const selectors = alerts.flatMap(({ expr }) => expr.replace(/{code=.*?}/, '').match(/caseline_\w+({.*?})?/g));
    for (const selector of selectors) expect(await query(selector), selector).not.toEqual([]);

    const served = (await scrape(api.url)).text.match(/(?<=^# TYPE caseline_)\w+/gm);
    const documented = readFileSync('docs/reference/monitoring.md', 'utf8').match(/(?<=^\| `caseline_)\w+/gm);
    expect([...served, 'outbox_unsent_rows'].sort()).toEqual(documented.sort());
    await api.post('/v1/task-types/count/resume');
  });

  test('a paused connector keeps its slot, and yet no case can run', async () => {
    const { ns, api } = shared;
    const tell = (verb: string) =>
      fetch(`${ns.env.CASELINE_CONNECT_URL}/connectors/${ns.name}/${verb}`, { method: 'PUT' });

    await tell('pause');
    await untilUnready(api, 'CONNECTOR_HELD');

    expect((await probe(api, '?scope=process')).status).toBe(200);
    await tell('resume');
    await untilReady(api);
  });

  test('an idle connector keeps beating after a restart, and so is not taken for stuck', async () => {
    const { ns, api } = shared;
    const connect = new Connect(ns.env.CASELINE_CONNECT_URL);
    await connect.stop(ns.name);
    await ns.db.query(`update caseline.heartbeat set at = now() - interval '1 hour'`);
    await untilUnready(api, 'RELAY_STALLED');
    expect((await scrape(api.url)).value('relay_delay_seconds')).toBeGreaterThan(3600);

    await connect.resume(ns.name);

    await untilReady(api);
  });

  test('a lost slot is named, and the fix that is named heals it', async () => {
    const { ns, api } = shared;
    await dropSlot(ns);

    const unready = await untilUnready(api, 'SLOT_LOST');
    const { value } = await scrape(api.url);
    const { code, findings } = await ask(ns, 'doctor');

    expect(unready.fix).toContain('caseline recover');
    expect([value('ready'), value('slot_state', { state: 'missing' })]).toEqual([0, 1]);
    expect([code, findings[0]]).toMatchObject([3, { code: 'SLOT_LOST', fix: 'Run "caseline recover".' }]);
    expect((await ns.cli(['recover'])).code).toBe(0);
    await untilReady(api);
    expect(await ask(ns, 'doctor')).toMatchObject({ code: 0, codes: [], checks: { damage: true } });
  });
});

describeOnStack('monitoring', () => {
  test.each(['poller', 'embedded'])('under the relay %s, says what waits for which missing role', async (relay) => {
    const ns = await bareNamespace(settingsFor(relay));
    expect(await ask(ns, 'doctor')).toMatchObject({ code: 3, codes: ['NOT_SET_UP'] });
    await ns.setUp();
    const { api } = await ns.serve('api');
    await api.deploy(oneStep);
    await api.deploy(model('late').catchEvent('wait', { date: '2020-01-01T00:00:00Z' }).end());
    await api.start('late');
    await ns.db.query(`update caseline.timers set due_at = now() - interval '1 hour'`);
    const cases = [await api.start('step'), await api.start('step', {}, { priority: 'low' }), await api.start('step')];

    const group = `${ns.name}.workers.backend`;
    const { value } = await until(
      () => scrape(api.url),
      ({ value }) => value('consumer_lag_records', { group }) === 3,
    );
    expect(value('consumer_lag_records', { group, lane: 'bulk' })).toBe(1);
    expect([value('timers_overdue'), value('ready')]).toEqual([1, 0]);
    expect([(await probe(api)).findings, (await probe(api, '?scope=process')).status]).toEqual([['NO_PROCESSOR'], 200]);
    const codes = ['NO_PROCESSOR', ...(relay === 'poller' ? ['NO_CONSUMER'] : []), 'TIMERS_OVERDUE'];
    expect(await ask(ns, 'status')).toMatchObject({ code: 3, codes, relay: { name: relay } });

    await ns.serve('processor,worker,lists');
    for (const { id } of cases) await api.completed(id);
    await until(
      () => scrape(api.url),
      ({ value }) => value('ready') === 1 && value('consumer_lag_records') === 0 && value('timers_overdue') === 0,
    );
  });

  test('a scrape and a probe answer while servers hang, and a lost topic is named', async () => {
    const ns = await freshNamespace(settingsFor('poller'));
    const url = new URL(ns.env.CASELINE_DATABASE_URL);
    const [postgres, kafka] = [await tapBefore(url.host), await tapBefore(ns.env.CASELINE_KAFKA_BROKERS.split(',')[0])];
    url.host = postgres.address;
    const tapped = { CASELINE_DATABASE_URL: url.href, CASELINE_KAFKA_BROKERS: kafka.address };
    const { api } = await serveForTest(ns, 'api,processor', tapped);
    expect((await scrape(api.url)).value('outbox_unsent_rows')).toBe(0);

    postgres.freeze();
    kafka.freeze();
    const [status, { value }] = await Promise.all([
      ask(ns, 'status', tapped),
      until(
        () => scrape(api.url),
        ({ value }) => value('server_up', { server: 'database' }) + value('server_up', { server: 'kafka' }) === 0,
      ),
    ]);
    expect(status).toMatchObject({ code: 3, codes: ['DATABASE_UNREACHABLE', 'KAFKA_UNREACHABLE'] });
    expect([value('ready'), value('server_up', { server: 'registry' })]).toEqual([0, 1]);
    expect([value('incidents_open'), value('consumer_lag_records')]).toEqual([undefined, undefined]);
    expect((await probe(api, '?scope=process')).findings).toEqual(['DATABASE_UNREACHABLE']);

    // The API takes work without Kafka, so Kubernetes must keep sending it some.
    postgres.thaw();
    await until(async () => (await probe(api, '?scope=process')).status === 200);
    kafka.thaw();
    await untilReady(api);

    await deleteTopics(ns, (topic) => topic === `${ns.name}.signals`);
    expect(JSON.stringify(await untilUnready(api, 'TOPICS_LOST'))).not.toContain(ns.name);
    const [lost] = (await ask(ns, 'doctor')).findings;
    expect(lost).toMatchObject({ code: 'TOPICS_LOST', detail: expect.stringContaining(`${ns.name}.signals`) });
  });
});
