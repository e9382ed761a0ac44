import { topologyFrom } from '../../schemas/topics.js';
import { hasRelayed } from '../../store/relay/marks.js';
import { relayState } from '../../store/relay/state.js';
import { noteLooks, readWatch, setMark } from '../../store/retention/checkpoints.js';
import type { Look } from '../../store/retention/sighting.js';
import type { Store } from '../../store/store.js';
import type { KafkaClient } from '../kafka/client.js';
import { lookAtTopics } from '../kafka/topic-looks.js';
import type { Loop } from '../service.js';

/** Within this time of a recovery, Kafka can have deleted only what that has made up for. */
const freshRecoveryMs = 60 * 60_000;

/** Looks at every topic once: how far relay and groups have come, and whether Kafka still has what it had. */
export async function watchTopics(store: Store, kafka: KafkaClient, { log, signal }: Loop): Promise<void> {
  const { db } = store;
  const watch = await readWatch(db);
  const { mark, nowMs, sinceRecoveryMs } = watch;
  const isRelayed = mark !== null && !(await relayState(db)).trouble && (await hasRelayed(db, mark));
  const groups = groupsByTopic(
    store,
    watch.topics.map(({ name }) => name),
  );
  const questions = watch.topics
    .filter(({ name, isLost }) => !isLost && name !== store.topology.inbound.name)
    .map(({ name, seen }) => ({ topic: name, group: groups.get(name), lastLookMs: seen?.atMs }));

  const isAfterRecovery = sinceRecoveryMs !== null && sinceRecoveryMs < freshRecoveryMs;
  const looks = new Map<string, Look>();
  for (const [topic, partitions] of await lookAtTopics(kafka, questions, nowMs)) {
    looks.set(topic, { atMs: nowMs, partitions, isRead: groups.has(topic), isAfterRecovery });
  }
  for (const { topic, cause } of await noteLooks(store, watch, looks, isRelayed ? mark : undefined)) {
    log.error({ topic }, `A topic has lost records. ${cause} Nothing is pruned until you run "caseline recover".`);
  }
  if (mark === null || isRelayed) await setMark(db, signal);
}

/** The pools are told from the topics' names, so that a processor without the project's config frees no pool's rows. */
function groupsByTopic({ db, policy }: Store, topics: string[]): Map<string, string> {
  const { commands, lists, audit, pools } = topologyFrom(db.namespace, topics);
  const keeper = policy.auditDays === undefined ? [] : [{ group: audit.name, lanes: { normal: audit } }];
  return new Map(
    [commands, lists, ...pools.values(), ...keeper].flatMap(({ group, lanes }) =>
      Object.values(lanes).map(({ name }) => [name, group] as const),
    ),
  );
}
