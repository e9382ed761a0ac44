import type { RelayFacts } from '../../store/health/relay.js';
import type { Finding } from '../../store/health/report.js';
import type { Finding as Damage } from '../../store/recovery/state.js';
import { needsRemaking } from '../../store/relay/state.js';
import { pruningDelaySeconds, type RetentionState } from '../../store/retention/state.js';
import type { TopicFacts } from '../../streams/kafka/survey.js';
import { repairHold } from '../recovery/diagnose.js';
import { type Code, catalogue, found } from './catalogue.js';
import type { Facts, OwnState, Sights } from './facts.js';
import { counted, size, span } from './units.js';

/** deploy/monitoring/alerts.yml has the same. */
const limits = { lag: 10_000, timerSeconds: 60, lockSeconds: 3600, slotBytes: 2 ** 30, pruningSeconds: 6 * 3600 };
const [longestTransactionSeconds, mostSkewSeconds] = [600, 2];

/** What it means that a look has failed. */
const failures: Partial<Record<keyof Facts, Code>> = {
  database: 'DATABASE_UNREACHABLE',
  kafka: 'KAFKA_UNREACHABLE',
  connect: 'CONNECT_UNREACHABLE',
  registry: 'REGISTRY_UNREACHABLE',
  lists: 'LISTS_UNREACHABLE',
};

const damages: Record<Damage['kind'], Code> = {
  slot: 'SLOT_LOST',
  connector: 'CONNECTOR_BROKEN',
  topics: 'TOPICS_LOST',
  schemas: 'SCHEMAS_LOST',
  restore: 'DATABASE_RESTORED',
};

/** The one judgement behind `/readyz`, the metrics, `status` and `doctor`. The worst comes first, and each code once. */
export function findingsOf(namespace: string, sights: Sights, own?: OwnState): Finding[] {
  const { database, kafka, connect, queues, work, registry, lists, server, damage } = sights;
  const judge = <Seen>(sight: { facts?: Seen } | undefined, rule: (facts: Seen) => Iterable<Finding>): Finding[] =>
    sight?.facts === undefined ? [] : [...rule(sight.facts)];
  const relay = database?.facts?.relay;
  const all = [
    ...Object.entries(sights).flatMap(([name, { failure }]) => (failure ? ofFailure(name, failure) : [])),
    ...(own ? ofProcess(own) : []),
    ...judge(database, (facts) => ofDatabase(facts, own)),
    ...judge(damage, (facts) => facts.map(ofDamage)),
    ...judge(connect, ofConnector),
    ...judge(kafka, ofKafka),
    ...judge(queues, (facts) => ofQueues(facts, namespace)),
    ...judge(work, ofWork),
    ...judge(registry, ({ unregistered }) =>
      ofTopics(
        'SCHEMAS_LOST',
        unregistered.map((name) => ({ name })),
      ),
    ),
    ...judge(lists, ({ missingSetup }) =>
      missingSetup ? [found('LISTS_NOT_SET_UP', `Because ${missingSetup}.`)] : [],
    ),
    ...judge(server, (facts) => ofServer(facts, relay)),
  ];
  const effects = effectsOf(database?.facts);
  const wanted = all.filter(({ code }) => !effects?.test(code));
  // Anyone may read a summary, and the names of topics and groups begin with the tenant's.
  const prefix = new RegExp(`(?<= )${namespace}\\.(?=\\w)`, 'g');
  return Object.keys(catalogue)
    .flatMap((code) => wanted.find((finding) => finding.code === code) ?? [])
    .map((finding) => ({ ...finding, summary: finding.summary.replace(prefix, '') }));
}

/** The findings that only follow from a missing setup or from a repair, and whose own fixes would work against it. */
function effectsOf(facts: Facts['database'] | undefined): RegExp | undefined {
  if (!facts) return undefined;
  if (!facts.relay) return /_LOST$|^NO_/;
  if (facts.recovery.isHalted) return /^(NO_|CONNECTOR_HELD|RELAY_STALLED)/;
  return isUnderRepair(facts.retention) ? /^(CONNECTOR_HELD|RELAY_STALLED)/ : undefined;
}

const isUnderRepair = ({ losses }: RetentionState): boolean => losses.some(({ cause }) => cause === repairHold);

function ofFailure(name: string, { message }: Error): Finding {
  const code = failures[name as keyof Facts];
  return code ? found(code, message) : found('CHECK_FAILED', `${name}: ${message}`);
}

const ofDamage = ({ kind, detail }: Damage): Finding => found(damages[kind], detail);

function* ofProcess({ absence, unread: [summary] }: OwnState): Iterable<Finding> {
  if (absence) yield found(absence);
  if (summary) yield { ...found('GROUP_NOT_JOINED'), summary };
}

function* ofDatabase(facts: Facts['database'], own?: OwnState): Iterable<Finding> {
  if (!facts.relay) return yield found('NOT_SET_UP', `Because ${facts.missingSetup}.`);
  const { relay, recovery, retention } = facts;
  const progress = isUnderRepair(retention) ? ' Its repair is under way, or was interrupted.' : '';
  for (const each of recovery.findings) yield ofDamage({ ...each, detail: each.detail + progress });
  const losses = retention.losses.filter(({ cause }) => cause !== repairHold);
  if (losses.length > 0) yield found('RECORDS_LOST', losses.map(({ topic, cause }) => `${topic}: ${cause}`).join(' '));
  yield* ofRelay(relay);
  // Without Kafka there is no group to ask. But one processor always has the turn at pruning.
  if (relay.name === 'embedded' && !retention.hasPruner && !own?.isProcessor) yield found('NO_PROCESSOR');
  const heldSeconds = pruningDelaySeconds(retention);
  if (heldSeconds > limits.pruningSeconds) yield found('PRUNING_HELD', `For ${span(heldSeconds)}.`);
}

function* ofRelay({ name, slot, trouble }: RelayFacts): Iterable<Finding> {
  if (name === 'debezium' && needsRemaking(slot)) yield found('SLOT_LOST');
  else if (trouble) yield { ...found('RELAY_STALLED'), summary: trouble };
  if (name === 'poller' && slot) yield found('SLOT_LEFT_OVER');
  if (slot && slot.retainedBytes > limits.slotBytes) yield found('SLOT_RETAINS_WAL', `${size(slot.retainedBytes)}.`);
}

function* ofConnector({ phase, reason }: Facts['connect']): Iterable<Finding> {
  if (phase === 'held') yield found('CONNECTOR_HELD');
  if (phase === 'failed' || phase === 'missing') yield found('CONNECTOR_BROKEN', `Connect says that ${reason}`);
}

function* ofTopics(code: Code, topics: { name: string }[]): Iterable<Finding> {
  if (topics.length > 0) yield found(code, `It concerns ${topics.map(({ name }) => name).join(', ')}.`);
}

const thatAre = (state: TopicFacts['state'], topics: TopicFacts[]) => topics.filter((topic) => topic.state === state);

function* ofKafka({ topics, groups: [processors] }: Facts['kafka']): Iterable<Finding> {
  yield* ofTopics('TOPICS_LOST', thatAre('missing', topics));
  yield* ofTopics(
    'UNDER_REPLICATED',
    topics.filter((topic) => topic.underReplicatedPartitions > 0),
  );
  if (processors?.members === 0) yield found('NO_PROCESSOR');
}

function* ofQueues({ topics, groups }: Facts['queues'], namespace: string): Iterable<Finding> {
  const others = topics.filter(({ name }) => !name.startsWith(`${namespace}.`));
  yield* ofTopics('UPSTREAM_TOPIC_MISSING', thatAre('missing', others));
  yield* ofTopics('TOPIC_FORBIDDEN', thatAre('forbidden', topics));

  const lanes = groups.flatMap(({ lanes, ...group }) => lanes.map((lane) => ({ ...group, ...lane })));
  const listed = (some: typeof lanes) =>
    some.map(({ group, topic, lag }) => `${group} has ${lag} on ${topic}.`).join(' ');
  const unread = lanes.filter(({ members, lag }) => members === 0 && lag > 0);
  if (unread.length > 0) yield found('NO_CONSUMER', listed(unread));
  const behind = lanes.filter(({ members, lane, lag }) => members !== 0 && lane === 'normal' && lag >= limits.lag);
  if (behind.length > 0) yield found('LAG_HIGH', listed(behind));
}

function* ofWork(work: Facts['work']): Iterable<Finding> {
  const { incidents, deadLetters, unservedTasks, overdueTimers, failedStarts, oldestLocks, pauses } = work;
  if (incidents > 0) yield found('INCIDENTS_OPEN', `Open: ${counted(incidents)}.`);
  if (deadLetters > 0) yield found('DEAD_LETTERS_OPEN', `Open: ${counted(deadLetters)}.`);
  if (unservedTasks.length > 0) {
    const types = unservedTasks.slice(0, 10).map(({ taskType, count }) => `${counted(count)} of "${taskType}"`);
    yield found('TASKS_UNSERVED', `${types.join(', ')}.`);
  }
  if (overdueTimers.oldestSeconds > limits.timerSeconds) {
    yield found('TIMERS_OVERDUE', `${counted(overdueTimers.count)}, by up to ${span(overdueTimers.oldestSeconds)}.`);
  }
  for (const { message } of failedStarts) yield found('START_FAILING', message);
  // A reply may take days, and an incident is a finding of its own.
  for (const { holder, caseId, ageSeconds } of oldestLocks) {
    if (ageSeconds <= limits.lockSeconds || holder === 'reply' || holder === 'incident') continue;
    yield found('LOCK_HELD_LONG', `A ${holder} has held case ${caseId} for ${span(ageSeconds)}.`);
  }
  const paused = pauses.map(({ scope, name, pausedBy }) => `${scope} "${name}", by ${pausedBy}`);
  if (paused.length > 0) yield found('PAUSED', `${paused.join('; ')}.`);
}

function* ofServer(server: Facts['server'], relay?: RelayFacts): Iterable<Finding> {
  const { slotLimitBytes, clockSkewSeconds: skew, oldestTransaction: oldest } = server;
  if (relay?.name === 'debezium' && slotLimitBytes === undefined) yield found('SLOT_UNLIMITED');
  if (Math.abs(skew) > mostSkewSeconds) {
    yield found('CLOCK_SKEW', `It is ${span(Math.abs(skew))} ${skew > 0 ? 'ahead' : 'behind'}.`);
  }
  if (oldest && oldest.ageSeconds > longestTransactionSeconds) {
    yield found('LONG_TRANSACTION', `Process ${oldest.pid} began it ${span(oldest.ageSeconds)} ago.`);
  }
}
