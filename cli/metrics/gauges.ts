import { Gauge, Registry } from 'prom-client';
import type { Finding } from '../../store/health/report.js';
import { lockHolders } from '../../store/health/work.js';
import { pruningDelaySeconds } from '../../store/retention/state.js';
import type { Facts, Sights } from '../health/facts.js';

type Sample = [value: number | boolean | undefined, labels?: Record<string, string>];
type AddGauge = (name: string, help: string, samples: Sample[]) => void;

const servers = ['database', 'kafka', 'connect', 'registry', 'lists'] as const;
const slotStates = ['streaming', 'idle', 'lost', 'missing'];

/** How a namespace stands. It is built for each scrape, so what could not be seen is absent, and never stale. */
export function gaugesOf(namespace: string, sights: Sights, findings: Finding[], externalTypes: string[]): Registry {
  const registry = new Registry();
  registry.setDefaultLabels({ namespace });
  const add: AddGauge = (name, help, samples) => {
    const known = samples.filter(([value]) => value !== undefined);
    if (known.length === 0) return;
    const labelNames = Object.keys(known[0]?.[1] ?? {});
    const gauge = new Gauge({ name: `caseline_${name}`, help, labelNames, registers: [registry] });
    for (const [value, labels = {}] of known) gauge.set(labels, Number(value));
  };

  add('ready', 'Whether a case can run.', [[findings.every(({ severity }) => severity !== 'outage')]]);
  add(
    'finding',
    'Is 1 for each thing that "caseline status" finds wrong.',
    findings.map(({ code, severity }) => [1, { code, severity }]),
  );
  add(
    'server_up',
    'Whether a server that Caseline needs answers.',
    servers.map((server) => [sights[server] && !sights[server].failure, { server }]),
  );
  if (sights.database?.facts) addRelay(add, sights.database.facts);
  if (sights.queues?.facts) addQueues(add, sights.queues.facts);
  if (sights.work?.facts) addWork(add, sights.work.facts, externalTypes);
  return registry;
}

function addRelay(add: AddGauge, facts: Facts['database']): void {
  if (!facts.relay) return;
  const { name, delaySeconds, slot } = facts.relay;
  add('relay_delay_seconds', 'How far the relay is behind the outbox.', [[delaySeconds, { relay: name }]]);
  add('slot_retained_bytes', "How much of PostgreSQL's log the replication slot holds.", [[slot?.retainedBytes]]);
  add(
    'slot_state',
    'Is 1 for the state that the replication slot is in.',
    slotStates.map((state) => [slot && slot.state === state, { state }]),
  );
  add('pruning_delay_seconds', 'For how long pruning has waited for the relay or a group.', [
    [pruningDelaySeconds(facts.retention)],
  ]);
}

function addQueues(add: AddGauge, { groups }: Facts['queues']): void {
  add(
    'consumer_lag_records',
    'Records that a group has yet to pass.',
    groups.flatMap(({ group, lanes }) => lanes.map(({ lane, lag }): Sample => [lag, { group, lane }])),
  );
  add(
    'consumer_members',
    'Processes in a group.',
    groups.map(({ group, members }) => [members, { group }]),
  );
}

function addWork(add: AddGauge, work: Facts['work'], externalTypes: string[]): void {
  const { tables, unsentRows, incidents, deadLetters, unservedTasks, overdueTimers, oldestLocks } = work;
  const ofTables = (figure: 'bytes' | 'estimatedRows') =>
    tables.map((each): Sample => [each[figure], { table: each.table }]);
  add('table_bytes', 'The size of a table, with its indexes.', ofTables('bytes'));
  add('table_rows', "PostgreSQL's estimate of a table's rows.", ofTables('estimatedRows'));
  add('outbox_unsent_rows', 'Rows that the poller has yet to send.', [[unsentRows]]);
  add('incidents_open', 'Incidents that wait for an operator.', [[incidents]]);
  add('dead_letters_open', 'Dead letters that wait for an operator.', [[deadLetters]]);
  // Not by type: any model can make one up.
  add('tasks_unserved', 'Tasks for which no worker has a handler.', [
    [unservedTasks.reduce((sum, { count }) => sum + count, 0)],
  ]);
  add(
    'tasks_external',
    'Tasks of the types in "externalTasks" that wait to be fetched.',
    externalTypes.map((type) => [
      work.externalTasks.find(({ taskType }) => taskType === type)?.count ?? 0,
      { task_type: type },
    ]),
  );
  add('timers_overdue', 'Timers that are more than 5 seconds late.', [[overdueTimers.count]]);
  add('timer_delay_seconds', 'How late the oldest of those is.', [[overdueTimers.oldestSeconds]]);
  add(
    'lock_age_seconds',
    'The age of the oldest case lock, by what holds it.',
    lockHolders.map((holder) => [oldestLocks.find((lock) => lock.holder === holder)?.ageSeconds ?? 0, { holder }]),
  );
}
