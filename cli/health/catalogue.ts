import { absences } from '../../api/routes/probes.js';
import type { Finding, Severity } from '../../store/health/report.js';

const recover = 'Run "caseline recover".';

const entry = (severity: Severity) => (summary: string, fix: string) => ({ severity, summary, fix });
const [outage, fault, warning] = [entry('outage'), entry('fault'), entry('warning')];

/** All that can be found, causes before their effects. `/readyz` shows an outage's summary and fix to anyone. */
export const catalogue = {
  DATABASE_UNREACHABLE: outage(
    'PostgreSQL cannot be reached.',
    "See that it runs, and check CASELINE_DATABASE_URL and that user's rights.",
  ),
  NOT_SET_UP: outage('The namespace is not set up for this release and project.', 'Run "caseline setup".'),
  KAFKA_UNREACHABLE: outage(
    'Kafka cannot be reached, or refuses.',
    'See that the brokers run, and check the CASELINE_KAFKA_* settings.',
  ),
  DATABASE_RESTORED: outage('The database has gone back in time.', recover),
  TOPICS_LOST: outage('Kafka has lost topics, or their records.', recover),
  SCHEMAS_LOST: outage('The registry has lost schemas.', recover),
  SLOT_LOST: outage("Debezium's replication slot is lost.", recover),
  CONNECTOR_BROKEN: outage(
    "Debezium's connector has failed or is gone.",
    'If it is gone, or keeps failing though a processor restarts it, run "caseline recover".',
  ),
  CONNECTOR_HELD: outage(
    "Debezium's connector has been paused or stopped.",
    'Resume it in Kafka Connect, where it has the name of the namespace.',
  ),
  RELAY_STALLED: outage(
    'The outbox is not being relayed.',
    'See to Kafka, and under Debezium to Kafka Connect. Nothing is lost meanwhile.',
  ),
  HALTED: outage(absences.HALTED.summary, absences.HALTED.fix),
  NOT_STARTED: outage(absences.NOT_STARTED.summary, absences.NOT_STARTED.fix),
  GROUP_NOT_JOINED: outage('This process is not reading.', "Wait, or see the process's log."),
  NO_PROCESSOR: outage('No processor is running.', 'Start "caseline serve" with the role "processor".'),

  RECORDS_LOST: fault('A topic has lost records that were not read. New work flows, and theirs waits.', recover),
  REGISTRY_UNREACHABLE: fault(
    'The schema registry cannot be reached, so no process can start.',
    'See that it runs, and check the CASELINE_SCHEMA_REGISTRY_* settings.',
  ),
  LISTS_UNREACHABLE: fault(
    "The lists' database cannot be reached.",
    'See that it runs, and check CASELINE_LISTS_DATABASE_URL.',
  ),
  LISTS_NOT_SET_UP: fault('The lists are not set up for this release.', 'Run "caseline setup".'),
  TOPIC_FORBIDDEN: fault('Caseline has no right to a topic.', 'Apply "caseline setup --print acls".'),
  NO_CONSUMER: fault(
    'Records wait for a group that has no member.',
    'Start "caseline serve" with that role, and for workers with that pool.',
  ),
  TASKS_UNSERVED: fault(
    'Tasks wait for a handler that no worker has.',
    'Add it to "tasks" in caseline.config.ts, or to "externalTasks" if its workers fetch it, and restart.',
  ),
  TIMERS_OVERDUE: fault('Timers are overdue.', 'Start a processor, or add one if PostgreSQL has room.'),
  START_FAILING: fault(
    'A timer start event cannot start its case.',
    'Mend the cause, or deploy a version that starts.',
  ),
  INCIDENTS_OPEN: fault(
    'Cases have stopped at incidents.',
    '"caseline incident list" gives each cause. Mend it, and run "caseline incident retry".',
  ),
  DEAD_LETTERS_OPEN: fault(
    'Records have been set aside.',
    '"caseline dead-letter list" gives each cause. Replay or discard them.',
  ),

  CONNECT_UNREACHABLE: warning('Kafka Connect cannot be reached.', 'See that it runs, and check CASELINE_CONNECT_URL.'),
  UPSTREAM_TOPIC_MISSING: warning(
    "Another team's topic does not exist.",
    'Have them make it, or correct its name in caseline.config.ts.',
  ),
  UNDER_REPLICATED: warning('Partitions lack replicas in sync.', 'Bring back the broker that is down or behind.'),
  LAG_HIGH: warning('A group is far behind.', 'Add processes to it, up to the number of partitions.'),
  LOCK_HELD_LONG: warning(
    'A case has been locked for long.',
    '"caseline case show" names the holder, and "caseline case unlock" ends its hold.',
  ),
  PAUSED: warning('Work has been paused.', 'Run "caseline case-type resume" or "caseline task-type resume".'),
  SLOT_LEFT_OVER: warning('A switch to the poller has left the slot behind.', 'Run "caseline setup" again.'),
  SLOT_RETAINS_WAL: warning(
    "The replication slot holds much of PostgreSQL's log.",
    'See that Debezium keeps up, and end any long transaction.',
  ),
  PRUNING_HELD: warning(
    'The outbox is not being pruned.',
    'Its rows are kept until they are relayed and read. Mend the relay, or start the group that is behind.',
  ),
  SLOT_UNLIMITED: warning(
    "A stopped connector could fill PostgreSQL's disk.",
    'Set max_slot_wal_keep_size. "caseline recover" rebuilds a slot that has outgrown it.',
  ),
  LONG_TRANSACTION: warning(
    'A long transaction holds back vacuum.',
    'Have its owner end it, or use pg_terminate_backend.',
  ),
  CLOCK_SKEW: warning("This machine's clock differs from PostgreSQL's.", 'Run NTP on both.'),
  CHECK_FAILED: warning('A check could not be made.', 'Mend the cause, and look again.'),
};

export type Code = keyof typeof catalogue;

export const found = (code: Code, detail?: string): Finding => ({ code, ...catalogue[code], detail });
