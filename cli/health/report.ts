import type { HealthReport } from '../../store/health/report.js';
import { aligned } from '../terminal.js';
import type { OwnState, Sights } from './facts.js';
import { findingsOf } from './findings.js';
import { counted, size, span } from './units.js';

export function reportOf(namespace: string, sights: Sights, own?: OwnState): HealthReport {
  const findings = findingsOf(namespace, sights, own);
  const relay = sights.database?.facts?.relay;
  const connector = sights.connect?.facts;
  const work = sights.work?.facts;
  return {
    namespace,
    verdict: findings[0]?.severity ?? 'healthy',
    findings,
    checks: Object.fromEntries(Object.entries(sights).map(([name, { failure }]) => [name, !failure])),
    relay: relay && { name: relay.name, delaySeconds: relay.delaySeconds, slot: relay.slot },
    connector: connector && { phase: connector.phase, reason: connector.reason },
    groups: sights.queues?.facts?.groups,
    waiting: work && {
      incidents: work.incidents,
      deadLetters: work.deadLetters,
      unservedTasks: work.unservedTasks.reduce((sum, { count }) => sum + count, 0),
      overdueTimers: work.overdueTimers.count,
    },
    tables: work?.tables,
  };
}

const verdicts: Record<HealthReport['verdict'], string> = {
  healthy: 'is healthy',
  warning: 'runs, with warnings',
  fault: 'runs, but some work is held up',
  outage: 'cannot run cases',
};

/** For a terminal. The findings come last, where the eye is. */
export function describeReport(report: HealthReport): string {
  const findings = report.findings.flatMap(({ severity, code, summary, detail, fix }) => [
    '',
    `${severity} ${code}: ${summary}`,
    ...(detail?.split('\n') ?? []).map((line) => `  ${line}`),
    `  Fix: ${fix}`,
  ]);
  const figures = aligned([...figuresOf(report)]).map((line) => `  ${line}`);
  const heading = `Namespace "${report.namespace}" ${verdicts[report.verdict]}.`;
  return [heading, '', ...figures, ...findings].join('\n');
}

function* figuresOf({ namespace, checks, relay, groups = [], waiting, tables = [] }: HealthReport): Iterable<string[]> {
  const asked = Object.entries(checks).map(([name, hasAnswered]) => (hasAnswered ? name : `${name} (no answer)`));
  yield ['checked', asked.join(', ')];
  if (relay) {
    const { name, delaySeconds, slot } = relay;
    const delay = delaySeconds === undefined ? '' : `, ${span(delaySeconds)} behind`;
    yield ['relay', name + delay + (slot ? `, slot ${slot.state} and holding ${size(slot.retainedBytes)}` : '')];
  }
  for (const { group, members, lanes } of groups) {
    const lags = lanes.map(({ lane, lag }) => `${lane === 'bulk' ? 'bulk lag' : 'lag'} ${lag}`);
    const parts = [...(members === undefined ? [] : [`members ${members}`]), ...lags];
    yield [group.replace(`${namespace}.`, ''), parts.join(', ')];
  }
  if (waiting) {
    yield ['incidents', counted(waiting.incidents)];
    yield ['dead letters', counted(waiting.deadLetters)];
    yield ['unserved tasks', counted(waiting.unservedTasks)];
    yield ['overdue timers', counted(waiting.overdueTimers)];
  }
  for (const { table, bytes, estimatedRows } of tables) {
    if (['cases', 'inbox', 'outbox'].includes(table)) yield [table, `about ${estimatedRows} rows, ${size(bytes)}`];
  }
}
