// Prometheus' own programs, the files in deploy/monitoring, and what a scrape says.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { outputOf } from '../../cli/stack/installed.js';
import { Api } from './api.js';
import { temporaryFolder } from './folders.js';
import { until } from './until.js';

const isInstalled = (await outputOf('promtool', ['--version'])) !== undefined;
if (!isInstalled) {
  const reason = 'promtool is needed. Install it with `apt-get install prometheus` or `brew install prometheus`.';
  if (process.env.CI === 'true') throw new Error(`CI must check the alerts and the dashboard, but cannot. ${reason}`);
  process.stderr.write(`\n*** SKIPPING the tests that use Prometheus ***\n  - ${reason}\n\n`);
}

export const testWithPrometheus: typeof test.skip = isInstalled ? test : test.skip;

export const alerts = parse(readFileSync('deploy/monitoring/alerts.yml', 'utf8')).groups.flatMap(({ rules }) => rules);

/** With Grafana's variables filled in. */
export function dashboardQueries(namespace: string): string[] {
  const { panels } = JSON.parse(readFileSync('deploy/monitoring/dashboard.json', 'utf8'));
  return panels
    .flatMap(({ targets = [] }) => targets)
    .map(({ expr }) => expr.replaceAll('$namespace', namespace).replaceAll('$__rate_interval', '1m'));
}

export const metricsToken = { CASELINE_METRICS_TOKEN: 'token-of-prometheus' };

/** `value` takes a name without its prefix, and sums the series that have these labels. Nothing if there is none. */
export async function scrape(url: string, token = metricsToken.CASELINE_METRICS_TOKEN) {
  const { status, body: text } = await new Api(url, token).call('GET', '/metrics');
  expect(status, JSON.stringify(text)).toBe(200);
  const samples = [...text.matchAll(/^caseline_(\w+)(\{.*\})? (\S+)$/gm)];
  function value(name: string, labels = {}): number | undefined {
    const has = (given = '') => Object.entries(labels).every(([label, is]) => given.includes(`${label}="${is}"`));
    const found = samples.filter((sample) => sample[1] === name && has(sample[2]));
    return found.length === 0 ? undefined : found.reduce((sum, sample) => sum + Number(sample[3]), 0);
  }
  return { text, value };
}

/** A real Prometheus that scrapes this process until the test ends. Returns what runs a query on it. */
export async function startPrometheus(url: string) {
  const job = {
    job_name: 'caseline',
    scrape_interval: '2s',
    authorization: { credentials: metricsToken.CASELINE_METRICS_TOKEN },
    static_configs: [{ targets: [new URL(url).host] }],
  };
  const folder = temporaryFolder({ 'prometheus.yml': JSON.stringify({ scrape_configs: [job] }) });
  const flags = ['--config.file=prometheus.yml', `--storage.tsdb.path=${join(folder, 'data')}`];
  const server = spawn('prometheus', [...flags, '--web.listen-address=127.0.0.1:0'], { cwd: folder });
  const closed = once(server, 'close');
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await closed;
  });
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  await until(
    () => log,
    (text) => /ready to receive/.test(text),
  );
  const [, address] = /Listening on.*address=(\S+)/.exec(log);
  return async (query: string) => {
    const answer = await (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    expect(answer, query).toMatchObject({ status: 'success' });
    return answer.data.result;
  };
}
