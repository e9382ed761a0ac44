import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { catalogue } from '../../cli/health/catalogue.js';
import { temporaryFolder } from '../support/folders.js';
import { alerts, dashboardQueries, testWithPrometheus } from '../support/monitoring.js';

const manual = readFileSync('docs/reference/monitoring.md', 'utf8');
const names = alerts.map(({ alert }) => alert);

function promtool(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync('promtool', args, { encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

testWithPrometheus('the alerts are sound, and fire when they should', () => {
  expect(promtool('check', 'rules', 'deploy/monitoring/alerts.yml')).toContain(`${alerts.length} rules found`);
  promtool('test', 'rules', 'deploy/monitoring/alerts.test.yml');
});

testWithPrometheus("the dashboard's queries parse", () => {
  const rules = dashboardQueries('acme').map((expr, index) => ({ record: `query_${index}`, expr }));
  const folder = temporaryFolder({ 'rules.yml': JSON.stringify({ groups: [{ name: 'dashboard', rules }] }) });

  expect(promtool('check', 'rules', join(folder, 'rules.yml'))).toMatch(/[1-9]\d rules found/);
});

test('each alert is tested both ways, and the manual says what to do about it', () => {
  const { tests } = parse(readFileSync('deploy/monitoring/alerts.test.yml', 'utf8'));
  const tested = (fires: boolean) =>
    tests
      .flatMap((each) => each.alert_rule_test)
      .flatMap(({ alertname, exp_alerts }) => (Boolean(exp_alerts) === fires ? alertname : []));

  expect([...new Set(tested(true))]).toEqual(names);
  expect([...new Set(tested(false))]).toEqual(names);
  expect([...manual.matchAll(/^\| `(Caseline\w+)`/gm)].map(([, name]) => name)).toEqual(names);
});

test.each(['outage', 'fault', 'warning'])('the manual lists each finding that is a %s', (severity) => {
  const row = manual.split('\n').find((line) => line.startsWith(`| \`${severity}\``));

  expect(row.match(/[A-Z_]{6,}/g)).toEqual(
    Object.keys(catalogue).filter((code) => catalogue[code].severity === severity),
  );
});
